"""Splits, metrics, calibration and tests between models."""
