"""The whole site out to one file and in again, on either database."""
