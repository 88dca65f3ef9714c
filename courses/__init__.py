"""Who is asked what, and when: people, lessons, assignments and marks."""
