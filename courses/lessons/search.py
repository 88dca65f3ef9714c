"""Finding the sections of a course's lessons that hold every word of a query."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from courses.models import Lesson

MAX_MATCHES = 30
CONTEXT = 90


@dataclass(frozen=True)
class Match:
    lesson: Lesson
    section: dict[str, str]
    weight: int
    # The text around the first hit: before it, the hit itself, and after it.
    excerpt: tuple[str, str, str]


def matches(lessons: Iterable[Lesson], query: str) -> list[Match]:
    words = [re.compile(rf"\b{re.escape(word)}\w*", re.IGNORECASE) for word in re.findall(r"\w+", query)[:10]]
    found = []
    for lesson in lessons if words else ():
        for section in lesson.sections:
            title, text = section["title"] or lesson.title, section["text"]
            weights = [10 * len(word.findall(title)) + len(word.findall(text)) for word in words]
            if all(weights):
                found.append(Match(lesson, section, sum(weights), _excerpt(text, words)))
    return sorted(found, key=lambda match: -match.weight)[:MAX_MATCHES]


def _excerpt(text: str, words: list[re.Pattern[str]]) -> tuple[str, str, str]:
    hit = next(filter(None, (word.search(text) for word in words)), None)
    start, end = hit.span() if hit else (0, 0)
    before, after = text[:start], text[end:]
    if len(before) > CONTEXT:
        before = "… " + before[-CONTEXT:].partition(" ")[2]
    if len(after) > CONTEXT:
        after = after[:CONTEXT].rpartition(" ")[0] + " …"
    return before, text[start:end], after
