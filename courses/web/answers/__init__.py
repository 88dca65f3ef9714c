"""Showing the answers that staff mark by hand."""
