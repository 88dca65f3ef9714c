"""A course's files: the schema of course.yaml, and reading them. Uses no database."""
