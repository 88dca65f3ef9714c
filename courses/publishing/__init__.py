"""Building a course from its files, checking it, and putting it on the site."""
