"""Wiring: settings, URLs, the Celery app, the API root and the command line."""
