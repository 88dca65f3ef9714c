"""Marking by hand: the queue, rubrics, sharing out, and regrade requests."""
