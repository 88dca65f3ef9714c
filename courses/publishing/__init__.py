"""Building a course from its files, checking it, and publishing it."""
