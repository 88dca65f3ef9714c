"""Commands about accounts and enrolment."""
