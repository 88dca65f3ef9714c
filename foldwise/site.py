"""Getting a process ready to use the site's settings and database."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

# Any number, so long as every machine of a site uses the same.
_MIGRATION_LOCK = 0x466F6C64


def start_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "foldwise.settings")
    # Imported objects are never freed, so collecting garbage here only slows the start and the exit.
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def migrating() -> Iterator[None]:
    """Hold a lock, so that commands which start together, on one machine or several, do not both migrate."""
    from django.conf import settings
    from django.db import connection
    from filelock import FileLock

    if connection.vendor == "sqlite":
        if not connection.is_in_memory_db():  # type: ignore[attr-defined]
            _make_private(Path(connection.settings_dict["NAME"]))
        with FileLock(settings.DATA_DIR / "migrating.lock"):
            yield
        return
    # A transaction on a second connection holds the lock, since a pooler may pass a session to someone else.
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def open_site() -> None:
    """Start Django, and create or migrate the database if it needs that."""
    start_django()
    from django.core.management import call_command
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    with migrating():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        known = {
            *loader.disk_migrations,
            *(key for step in loader.replacements.values() for key in step.replaces),
        }
        if any(key[0] in ("courses", "exercises") for key in set(loader.applied_migrations) - known):
            raise OperationalError(
                "The database belongs to a newer release of Foldwise. Upgrade this machine."
            )
        if not connection.introspection.table_names():
            _create_tables(loader.graph.nodes)
        elif executor.migration_plan(loader.graph.leaf_nodes()):
            from courses.marks.releases import store_all_releases

            call_command("migrate", verbosity=0)
            store_all_releases()
        if connection.vendor == "postgresql":
            _end_idle_transactions()


def _create_tables(migrations: Iterable[tuple[str, str]]) -> None:
    """Make a new database from the models, which is several times as quick as replaying the migrations."""
    from django.apps import apps
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.recorder import MigrationRecorder

    record = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(record)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        record.objects.bulk_create(record(app=app, name=name) for app, name in migrations)
        # This runs the `post_migrate` handlers, which create the permissions and the cache's table.
        call_command("migrate", verbosity=0)


def _end_idle_transactions() -> None:
    """Have PostgreSQL end a transaction that stays idle, so that a machine which is cut off keeps no locks.

    It is a default of the site's role, since PgBouncer refuses a start-up option and may not keep a `SET`.
    A limit that the operator has set is left alone.
    """
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('idle_in_transaction_session_timeout'), current_database()")
        limit, name = cursor.fetchone()
        if limit == "0":
            cursor.execute(
                f"ALTER ROLE SESSION_USER IN DATABASE {connection.ops.quote_name(name)} "
                "SET idle_in_transaction_session_timeout = '15s'"
            )


def _make_private(database: Path) -> None:
    """Create the database file so that only its owner can read it.

    SQLite's default would let in anyone who can enter the folder. Its journals take the file's mode.
    """
    with suppress(FileExistsError):
        database.touch(0o600, exist_ok=False)
