"""The store and the background jobs."""
