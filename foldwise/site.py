"""Getting a process ready to use the site's settings and database."""

import os


def start_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "foldwise.settings")
    django.setup()


def open_site() -> None:
    """Start Django, and create or migrate the database if it needs that."""
    start_django()
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    # Commands that start together must not both migrate.
    with FileLock(settings.DATA_DIR / "migrating.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
