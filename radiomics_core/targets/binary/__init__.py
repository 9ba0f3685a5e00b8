"""An event that happened or did not."""
