"""The tables of `courses.competitions`."""
