"""Backing up a running site."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import BinaryField
from django.utils import timezone

from foldwise.backups import archive
from foldwise.backups.tables import Schema, allow_idle_transaction, columns_of, last_id
from grader.results import Unreadable


def back_up(path: Path) -> int:
    """Write a backup, and return the number of rows.

    It runs no migration, so it is safe before an upgrade.
    """
    if path.exists() and not (path.is_file() and (not path.stat().st_size or archive.is_backup(path))):
        raise Unreadable(f"{path} exists and is not a backup, so it stays as it is. Choose another name.")
    if not path.parent.is_dir():
        raise Unreadable(f"There is no folder {path.parent}.")
    count = 0
    with _snapshot():
        if not (applied := list(MigrationRecorder(connection).applied_migrations())):
            raise Unreadable(
                f"There is no site in {connection.settings_dict['NAME']}. "
                "Set FOLDWISE_DATA or FOLDWISE_DATABASE_URL as they are set for `foldwise serve`."
            )
        if (schema := Schema(applied)).unknown:
            raise archive.newer("The site's database")
        header = archive.Header(release=version("foldwise"), made_at=timezone.now(), migrations=applied)
        with archive.writing(path, header) as write:
            for table, model in schema.tables.items():
                columns = columns_of(model)
                write(archive.Heading(table=table, columns=list(columns), last_id=last_id(model)))
                rows = model._base_manager.order_by("pk").values_list(*(f.attname for f in columns.values()))
                holds_files = any(isinstance(field, BinaryField) for field in columns.values())
                for row in rows.iterator(1 if holds_files else 100):
                    write(row)
                    count += 1
    return count


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read every table as of one moment. Unlike `atomic`, this does not block SQLite's writers."""
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        # Rows are read a few at a time. Within one transaction that works behind any pooler.
        connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = False
        try:
            allow_idle_transaction()
            yield
        finally:
            connection.connection.rollback()
