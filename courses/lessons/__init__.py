"""Reading, running and searching lessons."""
