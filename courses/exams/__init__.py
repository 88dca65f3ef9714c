"""Timed exams."""
