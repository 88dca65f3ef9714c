"""Finding the sections of a course's lessons that hold every word of a query."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from courses.models import Lesson

MAX_MATCHES = 30
CONTEXT = 90
MAX_WORDS = 10

# The words that turn a term into a question, as in "what is a fold".
_ASKING = frozenset({"a", "an", "are", "do", "does", "how", "i", "is", "the", "what", "why"})
# Where British and American spellings part, either finds both: standardise, neighbour, centre, anaemia.
_EITHER = ("i[sz]", "ou?r", "t(?:er|re)", "a?em")
_SPELLINGS = re.compile("|".join(f"({spelling})" for spelling in _EITHER))


@dataclass(frozen=True)
class Match:
    lesson: Lesson
    section: dict[str, str]
    weight: int
    # The text around the first hit: before it, the hit itself, and after it.
    excerpt: tuple[str, str, str]


def matches(lessons: Iterable[Lesson], query: str) -> list[Match]:
    typed = re.findall(r"\w+", query.lower())[:MAX_WORDS]
    words = [_pattern(word) for word in [word for word in typed if word not in _ASKING] or typed]
    found = []
    for lesson in lessons if words else ():
        for section in lesson.sections:
            title, text = section["title"] or lesson.title, section["text"]
            weights = [10 * len(word.findall(title)) + len(word.findall(text)) for word in words]
            if all(weights):
                found.append(Match(lesson, section, sum(weights), _excerpt(text, words)))
    return sorted(found, key=lambda match: -match.weight)[:MAX_MATCHES]


def _pattern(word: str) -> re.Pattern[str]:
    """Words that start as this one does, in either spelling, and with "k-NN" for "kNN"."""
    rest = _SPELLINGS.sub(lambda spelling: _EITHER[(spelling.lastindex or 1) - 1], word[1:])
    return re.compile(rf"\b{word[0]}-?{rest}\w*", re.IGNORECASE)


def _excerpt(text: str, words: list[re.Pattern[str]]) -> tuple[str, str, str]:
    hit = next(filter(None, (word.search(text) for word in words)), None)
    start, end = hit.span() if hit else (0, 0)
    before, after = text[:start], text[end:]
    if len(before) > CONTEXT:
        before = "… " + before[-CONTEXT:].partition(" ")[2]
    if len(after) > CONTEXT:
        after = after[:CONTEXT].rpartition(" ")[0] + " …"
    return before, text[start:end], after
