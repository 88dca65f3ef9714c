"""Homework notebooks in the markup of Otter Assign or nbgrader. See docs/notebooks.md."""
