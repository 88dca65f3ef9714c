"""Sections. Canvas and Moodle list all of someone's in one cell, which is kept whole for their exports."""

import re
from collections.abc import Collection

from django.db.models import QuerySet

from courses.models import Member


def sections_of(members: QuerySet[Member]) -> list[str]:
    return sorted({name for cell in _cells(members) for name in _names_in(cell)})


def in_sections(members: QuerySet[Member], names: Collection[str]) -> QuerySet[Member]:
    return members.filter(section__in=[cell for cell in _cells(members) if _names_in(cell) & set(names)])


def _cells(members: QuerySet[Member]) -> list[str]:
    return list(members.values_list("section", flat=True).distinct())


def _names_in(cell: str) -> set[str]:
    return set(re.split(",? and |, ", cell)) - {""}
