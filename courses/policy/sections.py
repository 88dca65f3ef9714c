"""Sections. Canvas and Moodle list all of someone's in one cell, which is kept whole for their exports."""

import re
from collections import Counter
from collections.abc import Collection

from django.db.models import QuerySet

from courses.models import Member


def sections_of(members: QuerySet[Member]) -> list[str]:
    cells = _cells(members)
    listings = Counter(name for names in cells.values() for name in names)
    offered = set()
    for cell, names in cells.items():
        # Pieces that are in no other cell would all choose the same people, and may be one name.
        is_list = ", " in cell or any(listings[name] > 1 for name in names)
        offered |= names if is_list else {cell}
    return sorted(offered - {""})


def in_sections(members: QuerySet[Member], names: Collection[str]) -> QuerySet[Member]:
    wanted = [cell for cell, listed in _cells(members).items() if {cell, *listed} & set(names)]
    return members.filter(section__in=wanted)


def _cells(members: QuerySet[Member]) -> dict[str, set[str]]:
    """Return each section cell with the names that it lists. Only Canvas puts "and" between them."""
    cells = members.values_list("section", flat=True).distinct()
    from_canvas = set(cells.filter(identity__has_key="canvas_id"))
    return {cell: set(re.split(",? and |, " if cell in from_canvas else ", ", cell)) for cell in cells}
