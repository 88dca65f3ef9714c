"""Commands about marks."""
