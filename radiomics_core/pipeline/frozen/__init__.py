"""Finished models: fitted here or typed in, stored as data, and applied to other patients."""
