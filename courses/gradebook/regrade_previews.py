"""Whose marks a regrade would move. It shows no more of a holdout than the students see."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField, F, Max, QuerySet
from django.db.models.functions import Coalesce

from courses.gradebook.regrades import State, kept
from courses.marks.summary import Scored, choose_final
from courses.models import Attempt, Item, Member, Work, WrittenAnswer
from courses.models.gradebook import OtherResult, Regrade
from courses.policy.cohort import student_states
from courses.policy.course_state import CourseState
from courses.policy.student_state import StudentState


@dataclass(frozen=True)
class Move:
    member: Member
    before: float
    after: float
    never_lower: float
    provisional: bool
    overridden: bool

    @property
    def by(self) -> float:
        return round(self.after - self.before, 2)


def moves(course_state: CourseState, regrade: Regrade, item: Item) -> list[Move]:
    """One for each student with a new result: the largest fall first."""
    works = regrade.rows.filter(state=State.READY, work__used__gt=0).values("work")
    results = OtherResult.objects.filter(row__regrade=regrade).values_list("attempt", "provisional", "share")
    new = {attempt: marks for attempt, *marks in results}
    attempts: dict[int, list[Scored]] = defaultdict(list)
    counted = Attempt.objects.filter(work__in=works, counts=True, spent=True)
    for member, *fields in counted.values_list("work__member", *Scored._fields):
        attempts[member].append(Scored(*fields))
    picks = dict(
        Work.objects.filter(pk__in=works).values_list(
            "member", Coalesce("frozen", "pick", output_field=BigIntegerField())
        )
    )
    written_shares = _written_shares(item, works)

    def earned(state: StudentState, never_lower: bool) -> float:
        work: Any = state.works[item.id]
        is_frozen = item.exercise.has_locked_score and state.holdout_is_open(item, work)
        regraded = [
            each._replace(
                provisional=kept(each.provisional, new[each.pk][0], never_lower),
                share=kept(each.share, new[each.pk][1], never_lower),
            )
            if each.pk in new
            else each
            for each in attempts[state.member.pk]
        ]
        pick = work.final_id if is_frozen else picks[state.member.pk]
        final = choose_final(regraded, pick, written_shares.get(state.member.pk))
        state.works[item.id] = work._replace(**final)
        points = state.points(item).earned or 0
        state.works[item.id] = work
        return points

    found = []
    for state in student_states(course_state, Member.objects.filter(works__in=works)):
        if state.member.pk in picks and item.id in state.works:
            now, overridden = state.points(item), state.staff_mark(item.assignment).override is not None
            after = earned(state, False), earned(state, True)
            found.append(Move(state.member, now.earned or 0, *after, now.provisional, overridden))
    return sorted(found, key=lambda move: (move.by, str(move.member.user)))


def _written_shares(item: Item, works: QuerySet[Any]) -> dict[int, float]:
    """Return, by member, what the marks for written answers are worth under the item's present version."""
    definition = item.exercise.definition
    shares: dict[int, float] = defaultdict(float)
    for question in definition.notebook.written if definition.notebook else ():
        marked = WrittenAnswer.objects.filter(work__in=works, question=question.name, share__isnull=False)
        best = marked.values_list("work__member").annotate(best=Max(F("share") * F("attempt__factor")))
        for member, share in best:
            shares[member] += share * question.points / (definition.points or 1)
    return shares
