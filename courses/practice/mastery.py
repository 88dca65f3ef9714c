"""How well a student knows each topic, going by first tries, and what to ask them next."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Coalesce

from courses.marks.mended_keys import with_mended_key
from courses.marks.work import begin, open_work
from courses.models import Exercise, Work
from courses.policy.student_state import StudentState

# Mastery is the mean of this many latest first tries, those not yet made counting as nothing.
WINDOW = 5
# Older rounds cannot be among any topic's latest unless the student has done this many since.
LOOK_BACK = 2000
# A fixed question that comes again within this time tests only whether its answer is remembered.
REST = timedelta(hours=20)


class Round(NamedTuple):
    work: int
    exercise: int
    # The version that marked it.
    version: str
    share: float


@dataclass
class Topic:
    name: str
    exercises: list[Exercise] = field(default_factory=list)
    # The rounds that were first tries, the newest first.
    rounds: list[Round] = field(default_factory=list)
    # When each exercise's answer was last given or shown, the one done longest ago first.
    seen: dict[int, datetime] = field(default_factory=dict)
    # The exercises that would not be a first try now.
    resting: set[int] = field(default_factory=set)

    @property
    def window(self) -> int:
        """How many first tries make its mastery: fewer than usual if it has only a few fixed questions."""
        is_endless = any(exercise.generated for exercise in self.exercises)
        return WINDOW if is_endless else min(WINDOW, len(self.exercises))

    @property
    def right(self) -> float:
        return sum(each.share for each in self.rounds[: self.window])

    @property
    def mastery(self) -> float:
        return self.right / self.window

    @property
    def progress(self) -> str:
        """Describe progress. At first it is a count, as a percentage would look like a fail."""
        if (tried := len(self.rounds)) >= self.window:
            return f"{self.mastery:.0%} mastery after {tried} question{'s' * (tried > 1)}"
        return f"{round(self.right, 1):g} of {tried} right so far" if tried else "Not practised yet"

    def is_resting(self, exercise: Exercise, now: datetime) -> bool:
        return not exercise.generated and exercise.pk in self.seen and now - self.seen[exercise.pk] < REST


def topics(state: StudentState) -> dict[str, Topic]:
    """Return the practice topics, in the order in which the lessons introduce them."""
    exercises = state.outline.exercises
    blocks = (block for lesson in state.outline.lessons.values() for block in lesson.blocks)
    slugs = dict.fromkeys([*(block["name"] for block in blocks if block["type"] == "exercise"), *exercises])
    found: dict[str, Topic] = {}
    for exercise in map(exercises.__getitem__, slugs):
        if name := exercise.practice_topic:
            found.setdefault(name, Topic(name)).exercises.append(exercise)
    _fill_in_rounds(state, found)
    for topic in found.values():
        topic.rounds[:WINDOW] = [_by_present_key(state, each) for each in topic.rounds[:WINDOW]]
        topic.resting = {each.pk for each in topic.exercises if topic.is_resting(each, state.now)}
    return found


def _fill_in_rounds(state: StudentState, found: dict[str, Topic]) -> None:
    finished = state.member.works.filter(Q(share__isnull=False) | Q(closed_at__isnull=False), item=None)
    # Not by id: opening a lesson begins all its questions, long before they are answered.
    in_order = finished.annotate(tried_at=Coalesce("final__received_at", "closed_at")).order_by(
        "-tried_at", "-pk"
    )
    rows = in_order.values_list(
        "pk", "exercise", "variant__version", "share", "tried_at", "active_at", "closed_at"
    )
    for work, key, version, share, tried_at, *times in reversed(list(rows[:LOOK_BACK])):
        if (exercise := state.outline.exercises_by_id.get(key)) and exercise.practice_topic:
            topic = found[exercise.practice_topic]
            if not topic.is_resting(exercise, tried_at):
                topic.rounds.insert(0, Round(work, key, version, share or 0))
            topic.seen[key] = max(filter(None, [tried_at, *times, topic.seen.pop(key, None)]))


def _by_present_key(state: StudentState, done: Round) -> Round:
    exercise = state.outline.exercises_by_id[done.exercise]
    if done.version == exercise.version_id or exercise.definition.has_generator:
        return done
    mended = with_mended_key(Work.objects.select_related("variant", "exercise").get(pk=done.work))
    return done._replace(share=mended.share or 0) if mended else done


def next_exercise(topic: Topic, skipped: Exercise | None = None) -> Exercise:
    """Choose the next question: unseen ones first, then mostly weak or generated ones.

    One that would be a first try comes before any that would not, and none comes twice running needlessly.
    """
    latest = {each.exercise: each.share for each in reversed(topic.rounds)}
    choices = topic.exercises
    seen = list(topic.seen)
    for unwanted in ([skipped.pk] if skipped else [], seen, list(topic.resting), seen[-1:]):
        choices = [exercise for exercise in choices if exercise.pk not in unwanted] or choices
    weights = [(3 if exercise.generated else 1) * (1.25 - latest.get(exercise.pk, 0)) for exercise in choices]
    return secrets.SystemRandom().choices(choices, weights)[0]


def new_round(state: StudentState, exercise: Exercise) -> Work:
    """Return work on a fresh variant, or the last one if it has not been tried yet."""
    work = open_work(state.member, exercise, None)
    if not (work.used or work.closed_at):
        return work
    with transaction.atomic():
        return begin(state.member, exercise, None)
