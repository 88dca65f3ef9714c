"""A course as files: its schema, and reading, building and publishing it."""
