"""Unmarked practice, and mastery by topic."""
