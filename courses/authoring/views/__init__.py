"""The pages of the course editor."""
