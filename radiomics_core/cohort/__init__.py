"""What a cohort is, what the user may decide about it, and what its names suggest."""
