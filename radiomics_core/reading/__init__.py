"""From sheets to a Cohort: values, patients, joins and column roles."""
