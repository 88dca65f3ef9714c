"""The statistics of a leaderboard."""
