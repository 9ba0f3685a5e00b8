"""One module per thing that a user runs: a pure function of cohort, settings and progress, and its result."""
