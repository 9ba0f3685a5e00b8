"""Reading files, column roles, checks and the Cohort."""
