"""Finding the sections of lessons, assignments and exercises that hold every word of a query."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from django.urls import reverse

from courses.models import Exercise
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from exercises import markup

MAX_MATCHES = 30
CONTEXT = 90
MAX_WORDS = 10

# Words that are ignored because they only make a term into a question, as in "what is a fold".
_QUESTION_WORDS = frozenset({"a", "an", "are", "do", "does", "how", "i", "is", "the", "what", "why"})
# Where British and American spellings differ, either finds both: standardise, neighbour, centre, anaemia.
_EITHER = ("i[sz]", "ou?r", "t(?:er|re)", "a?em")
_SPELLINGS = re.compile("|".join(f"({spelling})" for spelling in _EITHER))


class Place(NamedTuple):
    url: str
    # What a link to it says.
    name: str
    title: str
    text: str = ""


@dataclass(frozen=True)
class Match:
    place: Place
    weight: int
    # The text around the first hit: before it, the hit itself, and after it.
    excerpt: tuple[str, str, str]


def find(state: StudentState, query: str) -> tuple[list[Match], str]:
    """Return the matches, and the corrected words if a typo had to be corrected to find any."""
    places = list(_places(state))
    typed = re.findall(r"\w+", query.lower())[:MAX_WORDS]
    words = [word for word in typed if word not in _QUESTION_WORDS] or typed
    if (found := _matches(places, words)) or not words:
        return found, ""
    text = " ".join(f"{place.title} {place.text}" for place in places).lower()
    known = set(re.findall(r"\w+", text))
    mended = [
        word if _pattern(word).search(text) else [*get_close_matches(word, known, 1, 0.8), word][0]
        for word in words
    ]
    return _matches(places, mended), " ".join(mended)


def _places(state: StudentState) -> Iterator[Place]:
    for assignment in filter(state.can_see, state.outline.assignments.values()):
        yield Place(assignment.url, f"{assignment.kind.capitalize()}: {assignment.title}", assignment.title)
        # An exam's questions are secret until it is sat.
        for item in [] if kind_of(assignment).has_sittings else state.outline.items_of(assignment):
            yield _exercise(item.exercise, item.url, assignment.title)
    for slug in state.outline.spec.practice:
        if (exercise := state.outline.exercises[slug]).practice_topic:
            yield _exercise(exercise, reverse("practice", args=[state.course.slug]), "Practice")
    for lesson in state.outline.lessons.values():
        for block in lesson.blocks:
            if (
                block["type"] == "exercise"
                and (exercise := state.outline.exercises[block["name"]]).practice_topic
            ):
                yield _exercise(exercise, f"{lesson.url}#exercise-{exercise.slug}", lesson.title)
        for section in lesson.sections:
            title = section["title"]
            name = f"{lesson.title}: {title}" if title else lesson.title
            yield Place(f"{lesson.url}#{section['anchor']}", name, title or lesson.title, section["text"])


def _exercise(exercise: Exercise, url: str, within: str) -> Place:
    prompt = "" if exercise.generated else markup.plain(exercise.definition.spec.prompt)
    return Place(url, f"{within}: {exercise.title}", exercise.title, " ".join(prompt.split()))


def _matches(places: list[Place], typed: list[str]) -> list[Match]:
    words = list(map(_pattern, typed))
    found = []
    for place in places if words else ():
        weights = [10 * len(word.findall(place.title)) + len(word.findall(place.text)) for word in words]
        if all(weights):
            found.append(Match(place, sum(weights), _excerpt(place.text, words)))
    # What is found by its title alone comes first.
    return sorted(found, key=lambda match: (bool(match.place.text), -match.weight))[:MAX_MATCHES]


def _pattern(word: str) -> re.Pattern[str]:
    """Return a pattern for words that start as this one does, in either spelling, and "k-NN" for "kNN"."""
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
