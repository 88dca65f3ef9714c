"""LTI 1.3: launches from an LMS, its roster, and marks sent back to it."""
