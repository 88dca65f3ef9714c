"""Accounts, enrolment and API tokens."""
