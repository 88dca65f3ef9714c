"""What several generators, and the bundled lessons that match them, are built from."""
