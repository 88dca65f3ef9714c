"""The site's tables as they stood after certain migrations, which need not be this release's last."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import AutoField, Field, Max, Model

# Sessions and running processes belong to one installation and soon expire, so they are not backed up.
NOT_BACKED_UP = {"django_session", "exercises_worker", "courses_machine"}


class Schema:
    def __init__(self, migrations: Iterable[tuple[str, str]]) -> None:
        self._executor = MigrationExecutor(connection, _check_deferred_constraints)
        loader = self._executor.loader
        # Step by step, as a backup may stand between the steps of a squashed migration.
        loader.replace_migrations = False  # type: ignore[attr-defined]
        loader.build_graph()
        self.unknown = (named := set(migrations)) - set(loader.graph.nodes)
        self._steps = {key for key in named - self.unknown if not loader.graph.nodes[key].replaces}

    @cached_property
    def tables(self) -> dict[str, type[Model]]:
        state = self._executor.loader.project_state(sorted(self._steps))
        models = state.apps.get_models(include_auto_created=True)
        return {
            model._meta.db_table: model
            for model in models
            if model._meta.managed and not model._meta.proxy and model._meta.db_table not in NOT_BACKED_UP
        }

    def create(self) -> None:
        """Create the tables, in a database to which no migration has been applied."""
        everything = self._executor.migration_plan(self._executor.loader.graph.leaf_nodes(), clean_start=True)
        plan = [(step, False) for step, _ in everything if (step.app_label, step.name) in self._steps]
        self._executor.migrate([], plan)


def allow_idle_transaction() -> None:
    """Let this transaction stay idle, as it does while a disk is slow.

    The site has PostgreSQL end idle ones.
    """
    if connection.vendor == "postgresql":
        _run("SET LOCAL idle_in_transaction_session_timeout = 0")


def apply_later_migrations() -> None:
    executor = MigrationExecutor(connection, _check_deferred_constraints)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # This runs the `post_migrate` handlers, which create the permissions and the cache's table.
    call_command("migrate", verbosity=0)


def _check_deferred_constraints(event: str, *_: Any) -> None:
    """Check deferred constraints after each migration, as a commit would.

    These migrations share one transaction, and PostgreSQL alters no table that has checks outstanding.
    """
    if event == "apply_success" and connection.vendor == "postgresql":
        # This also defers again the constraints that a migration has made immediate.
        connection.check_constraints()


def columns_of(model: type[Model]) -> dict[str, Field]:
    fields = model._meta.local_concrete_fields
    return {str(field.column): field for field in fields if not field.generated}


def last_id(model: type[Model]) -> int | None:
    """Return the highest id that the table has ever given, or None if it has no automatic ids.

    Ids must never be reused, because jobs, teams' histories and links refer to rows by id.
    """
    if not isinstance(key := model._meta.pk, AutoField):
        return None
    if connection.vendor == "sqlite":
        given = _run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
        given = _run(query, model._meta.db_table, key.column)
    return max(given or 0, model._base_manager.aggregate(last=Max("pk"))["last"] or 0)


def continue_after(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    if connection.vendor == "sqlite":
        _run("DELETE FROM sqlite_sequence WHERE name = %s", table)
        _run("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last)
    else:
        _run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", table, model._meta.pk.column, last)


def _run(query: str, *parameters: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.description and cursor.fetchone()[0]
