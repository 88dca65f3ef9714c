"""How well a student knows each topic, going by first tries, and what to ask them next."""

import secrets
from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Q

from courses.marks.work import begin, open_work
from courses.models import Exercise, Work
from courses.policy.student_state import StudentState

# Mastery is the mean of this many latest first tries, those not yet made counting as nothing.
WINDOW = 5
# Older rounds cannot be among any topic's latest unless the student has done this many since.
LOOK_BACK = 2000


@dataclass
class Topic:
    name: str
    exercises: list[Exercise] = field(default_factory=list)
    # Each finished round's exercise and share, the newest first.
    rounds: list[tuple[int, float]] = field(default_factory=list)

    @property
    def right(self) -> float:
        return sum(share for _, share in self.rounds[:WINDOW])

    @property
    def mastery(self) -> float:
        return self.right / WINDOW

    @property
    def progress(self) -> str:
        """Describe progress.

        Until `WINDOW` tries are made it is a count, as a percentage would look like a fail.
        """
        if (tried := len(self.rounds)) >= WINDOW:
            return f"{self.mastery:.0%} mastery after {tried} questions"
        return f"{round(self.right, 1):g} of {tried} right so far" if tried else "Not practised yet"


def topics(state: StudentState) -> dict[str, Topic]:
    """Return the practice topics, in the order in which the lessons introduce them."""
    exercises = state.outline.exercises
    blocks = (block for lesson in state.outline.lessons.values() for block in lesson.blocks)
    slugs = dict.fromkeys([*(block["name"] for block in blocks if block["type"] == "exercise"), *exercises])
    found: dict[str, Topic] = {}
    for exercise in map(exercises.__getitem__, slugs):
        if name := exercise.practice_topic:
            found.setdefault(name, Topic(name)).exercises.append(exercise)
    finished = state.member.works.filter(Q(share__isnull=False) | Q(closed_at__isnull=False), item=None)
    for exercise_id, share in finished.order_by("-pk").values_list("exercise", "share")[:LOOK_BACK]:
        known = state.outline.exercises_by_id.get(exercise_id)
        if known and known.practice_topic:
            found[known.practice_topic].rounds.append((exercise_id, share or 0))
    return found


def next_exercise(topic: Topic, skipped: Exercise | None = None) -> Exercise:
    """Choose the next question: unseen ones first, then mostly weak or generated ones, never one twice
    running.
    """
    latest: dict[int, float] = defaultdict(float, reversed(topic.rounds))
    just_done = [exercise for exercise, _ in topic.rounds[:1]]
    offered = [exercise for exercise in topic.exercises if exercise != skipped] or topic.exercises
    choices = [exercise for exercise in offered if exercise.pk not in latest]
    choices = choices or [exercise for exercise in offered if exercise.pk not in just_done] or offered
    weights = [(3 if exercise.generated else 1) * (1.25 - latest.get(exercise.pk, 0)) for exercise in choices]
    return secrets.SystemRandom().choices(choices, weights)[0]


def new_round(state: StudentState, exercise: Exercise) -> Work:
    """Return work on a fresh variant, or the last one if it has not been tried yet."""
    work = open_work(state.member, exercise, None)
    if not (work.used or work.closed_at):
        return work
    with transaction.atomic():
        return begin(state.member, exercise, None)
