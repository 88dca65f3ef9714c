"""Restoring a backup. It is one transaction, schema included, so a failure leaves the site as it was."""

from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

from courses.marks.releases import store_all_releases
from exercises import queue
from exercises.models import Job
from foldwise.backups import archive
from foldwise.backups.tables import (
    NOT_BACKED_UP,
    Schema,
    allow_idle_transaction,
    apply_later_migrations,
    columns_of,
    continue_after,
)
from foldwise.site import migrating
from grader.results import Unreadable

# A site that nobody has used yet has rows in these.
_BOOKKEEPING = NOT_BACKED_UP | {
    "django_migrations",
    "django_content_type",
    "auth_permission",
    "foldwise_cache",
}
_quoted = connection.ops.quote_name


def restore(path: Path, *, replace: bool = False) -> archive.Header:
    header = archive.read_header(path)
    if Schema(header.migrations).unknown:
        raise archive.newer(f"{path}, made by {header.release},")
    # Read through once before anything is locked, as the checksum comes last.
    held = {heading.table for heading, _ in archive.read_tables(path)}
    # Tables refer to each other in circles, so references are checked once all the rows are in.
    with migrating(), connection.constraint_checks_disabled(), transaction.atomic():
        allow_idle_transaction()
        _clear(replace)
        schema = Schema(header.migrations)
        if missing := set(schema.tables) - held:
            raise archive.damaged(path, f"it lacks the table {min(missing)}.")
        schema.create()
        _load(path, schema)
        apply_later_migrations()
        store_all_releases()
        queue.hand_back(Job.objects.exclude(lease=None))
    return header


def _clear(replace: bool) -> None:
    """Drop the site's tables, whichever release made them. The database may hold others, which stay."""
    labels = {app for app, _ in MigrationRecorder(connection).applied_migrations()} | set(apps.app_configs)
    prefixes = tuple(f"{label}_" for label in labels)
    existing = connection.introspection.table_names()
    tables = [table for table in existing if table in _BOOKKEEPING or table.startswith(prefixes)]
    with connection.cursor() as cursor:
        for table in () if replace else set(tables) - _BOOKKEEPING:
            cursor.execute(f"SELECT 1 FROM {_quoted(table)} LIMIT 1")
            if cursor.fetchone():
                raise Unreadable(
                    f"The site in {connection.settings_dict['NAME']} is not empty, so nothing was restored. "
                    "Restore into a new data folder or database, or give --replace to erase this site."
                )
        for table in tables:
            cursor.execute(connection.SchemaEditorClass.sql_delete_table % {"table": _quoted(table)})


def _load(path: Path, schema: Schema) -> None:
    with connection.cursor() as cursor:
        # Rows that a migration has made are in the backup too.
        for table in schema.tables:
            cursor.execute(f"DELETE FROM {_quoted(table)}")
    for heading, rows in archive.read_tables(path):
        model = schema.tables.get(heading.table)
        if not model or set(heading.columns) != set(columns_of(model)):
            raise archive.damaged(path, f"its table {heading.table} is not the one that its migrations make.")
        try:
            _insert(model, heading.columns, rows)
        except (DataError, IntegrityError, ValidationError, ValueError, TypeError) as error:
            reason = str(error).partition("\n")[0]
            raise Unreadable(f"This database cannot hold a row of {heading.table}: {reason}") from None
        if heading.last_id:
            continue_after(model, heading.last_id)
    try:
        connection.check_constraints()
    except IntegrityError:
        raise archive.damaged(path, "a row refers to one that is missing.") from None


def _insert(model: type[Model], columns: list[str], rows: list[list[Any]]) -> None:
    """Insert rows with plain SQL, because saving a model would stamp it with today's date."""
    fields = list(map(columns_of(model).__getitem__, columns))
    names, places = ", ".join(map(_quoted, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {_quoted(model._meta.db_table)} ({names}) VALUES ({places})",
            [
                [_stored(field, value, cursor.db) for field, value in zip(fields, row, strict=True)]
                for row in rows
            ],
        )


def _stored(field: Field, value: Any, database: Any) -> Any:
    return None if value is None and field.null else field.get_db_prep_value(field.to_python(value), database)
