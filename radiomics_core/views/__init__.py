"""What to show of each result, as blocks of plain text."""
