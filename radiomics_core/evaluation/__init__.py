"""Splits, and statistics that suit any kind of outcome."""
