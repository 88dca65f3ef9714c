"""Copying a row, and saving many at once."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model

M = TypeVar("M", bound=Model)


def duplicate(row: M, **changes: Any) -> M:
    """Store and return a copy of the row, with a new id and these changes."""
    fields = (field.attname for field in row._meta.concrete_fields if not field.primary_key)
    return type(row)._base_manager.create(**{name: getattr(row, name) for name in fields} | changes)


def save_all(rows: Sequence[M], fields: Sequence[str]) -> None:
    """Save these fields of rows that exist, in far fewer steps than `bulk_update` takes."""
    if rows:
        type(rows[0])._base_manager.bulk_create(
            rows, 100, update_conflicts=True, update_fields=fields, unique_fields=["pk"]
        )
