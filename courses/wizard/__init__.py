"""From a table to a model exercise, with no code to type."""
