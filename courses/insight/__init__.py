"""What staff can learn from the class's work."""
