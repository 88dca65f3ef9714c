"""Work on exercises: deadlines, attempts, the lock on the holdout, and what a student sees."""
