"""Pointing every row that refers to one object at another. No table is listed, so none can be forgotten."""

from collections.abc import Iterator

from django.db import IntegrityError, transaction
from django.db.models import ForeignObjectRel, Model, QuerySet

from courses.models import FinishedLesson
from courses.models.exams import RoomExemption
from exercises.submissions import Refused

# Two rows of one of these that cannot both move say the same thing, as do those of a many-to-many table.
REPEATS: set[type[Model]] = {FinishedLesson, RoomExemption}


def references_to(target: Model) -> Iterator[tuple[QuerySet, str]]:
    """Yield the rows of each table that refer to the object, with the name of the field that does."""
    for relation in target._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and not relation.many_to_many:
            name = relation.field.name
            yield relation.field.model._base_manager.filter(**{name: target}), name


def move_references(old: Model, new: Model) -> None:
    """Point at `new` whatever refers to `old`. Raise `Refused` rather than lose a row that cannot move."""
    for rows, name in references_to(old):
        if _move(rows, name, new):
            continue
        if not (rows.model in REPEATS or rows.model._meta.auto_created):
            raise Refused(
                f"Both accounts have a {rows.model._meta.verbose_name}, and only one can be kept.", 409
            )
        for row in rows:
            if not _move(rows.filter(pk=row.pk), name, new):
                row.delete()


def _move(rows: QuerySet, name: str, new: Model) -> bool:
    try:
        with transaction.atomic():
            rows.update(**{name: new})
    except IntegrityError:
        return False
    return True
