"""Backing up the whole site to one file, and restoring it, on either database."""
