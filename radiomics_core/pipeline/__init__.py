"""The Recipe, its builder, resampling and frozen models."""
