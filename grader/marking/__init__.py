"""From a model's predictions to its metrics and points."""
