"""What every other package builds on: errors, settings, records and small helpers."""
