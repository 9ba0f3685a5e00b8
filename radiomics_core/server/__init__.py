"""Starting and guarding the dashboard. What needs Streamlit itself is in pages/components."""
