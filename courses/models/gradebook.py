"""The tables of `courses.gradebook`."""
