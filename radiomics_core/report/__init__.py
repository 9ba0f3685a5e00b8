"""The HTML report, the workbook, the methods text and the checklists."""
