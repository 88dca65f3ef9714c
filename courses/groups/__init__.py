"""Groups in homework: forming them, and moving students between them with their work."""
