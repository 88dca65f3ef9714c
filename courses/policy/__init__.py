"""The rules of a course: deadlines, what a student may see, and totals. Only reads."""
