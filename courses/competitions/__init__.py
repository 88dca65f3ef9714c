"""Competitions: teams, a public board that resists probing, and a private one that opens at the close."""
