"""The sandbox, data splits, metrics and criteria. Knows no Django."""
