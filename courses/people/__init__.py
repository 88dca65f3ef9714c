"""Accounts, rosters, signing in, the site's administration, and one person's data."""
