"""Links to the files that an exercise gives to students."""

from itertools import islice
from typing import Any
from urllib.parse import quote

from django import template
from django.urls import reverse

from courses.models import Work
from exercises.definitions import Definition
from exercises.models import definition_of

register = template.Library()
MOST_LISTED = 12


@register.inclusion_tag("assignments/files.html")
def exercise_files(definition: Definition, page: str, zipped: bool = False) -> dict[str, Any]:
    """List the files that lie under the address `page`."""
    given = definition.given
    return {
        "files": [(path, f"{page}files/{quote(path)}") for path in islice(given, MOST_LISTED)],
        "more": max(0, len(given) - MOST_LISTED),
        "zip_url": f"{page}files.zip" if zipped and len(given) > 1 else "",
    }


@register.inclusion_tag("assignments/files.html")
def question_files(work: Work) -> dict[str, Any]:
    """List the files of the version that the student's question comes from."""
    assert work.variant is not None
    return exercise_files(
        definition_of(work.variant.version_id), reverse("round", args=[work.pk]), zipped=True
    )
