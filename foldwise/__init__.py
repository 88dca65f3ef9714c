"""The project's settings, URLs, Celery app, API root and command line."""
