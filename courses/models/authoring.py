"""The tables of `courses.authoring`."""
