"""Plotly figures of results, for pages and reports alike."""
