"""Rate limits on requests, and on wrong guesses at codes."""
