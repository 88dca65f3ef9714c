"""The demo: the bundled course, accounts to try it with, and a class that has done some work."""
