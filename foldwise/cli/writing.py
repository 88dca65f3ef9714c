"""Commands that start and export course files."""
