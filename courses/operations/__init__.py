"""Keeping a site running: its machines, its health, and what one account may ask of it."""
