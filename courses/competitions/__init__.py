"""Teams, entries and leaderboards."""
