"""Importing question banks."""
