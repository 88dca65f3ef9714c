"""What rosters, sheets and an LMS say about who someone is."""
