"""Other systems' question banks, turned into exercise files that mark as their source does."""
