"""Keeps exam answers that arrive after the end, and lets staff accept them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

from django.db.models import Max, QuerySet

from courses.assignments.attempts import record_answer
from courses.assignments.drafts import Changes, entry_of, merge, values_of
from courses.exams.sittings import GRACE
from courses.marks.record import on_record
from courses.models import Assignment, Attempt, Member, Sitting, Work
from courses.models.exams import LateAnswer
from courses.models.gradebook import Change
from courses.policy.student_state import StudentState
from exercises.kinds import Entry
from exercises.kinds.questions import QUESTION_KINDS
from exercises.submissions import Refused
from grader.results import Result

MAX_FOR_A_QUESTION = 20


def keep(state: StudentState, sitting: Sitting, work: Work, changes: Changes) -> bool:
    """Store changes to a locked work whose sitting has ended. Return whether they change its answer."""
    earlier = work.late_answers.filter(accepted_at=None).last()
    before = earlier.draft if earlier else work.draft
    conflicts = merge(draft := dict(before), changes)
    merge(draft, {name: changes[name]._replace(after=(str(draft[name][1]),)) for name in conflicts})
    if entry_of(draft).fields == entry_of(before).fields:
        return False
    if work.late_answers.count() >= MAX_FOR_A_QUESTION:
        raise Refused("This exam has ended, so that change was not saved.", 409)
    changed = [name for name, value in values_of(draft).items() if value != values_of(before).get(name)]
    claimed = max(changes[name].typed_at for name in changed)
    typed_at = datetime.fromtimestamp(
        min(max(claimed, sitting.started_at.timestamp()), state.now.timestamp()), UTC
    )
    if state.keys_are_released(sitting.assignment):
        doubt = "It arrived when the answers to the exam could be seen."
    elif typed_at > (sitting.handed_in_at or sitting.ends_at) + GRACE:
        doubt = "By the student's own device, it was typed after the end."
    elif conflicts:
        doubt = "Another tab or device saved a different answer, which may be the newer one."
    else:
        doubt = earlier.doubt if earlier else ""
    work.late_answers.create(draft=draft, typed_at=typed_at, received_at=state.now, doubt=doubt)
    return True


@dataclass
class Offer:
    """A late answer, beside the answer that it would replace."""

    late: LateAnswer
    counted: Attempt

    @property
    def entry(self) -> Entry:
        return entry_of(self.late.draft)

    @cached_property
    def result(self) -> Result:
        assert self.late.work.variant is not None
        question = self.late.work.variant.question
        return QUESTION_KINDS[question.kind].mark_leniently(question, self.entry)

    @property
    def earned(self) -> float | None:
        """The points of the answer that counts now, or None if it waits to be marked by hand."""
        return self._points(self.counted.share)

    @property
    def would_earn(self) -> float | None:
        score, out_of = self.result.score, self.result.max_score
        return self._points(score and out_of and score / out_of)

    def _points(self, share: float | None) -> float | None:
        return share and share * self.late.work.exercise.points


@dataclass
class Paper:
    """One student's late answers."""

    member: Member
    offers: list[Offer]

    @property
    def doubts(self) -> list[str]:
        return list(dict.fromkeys(offer.late.doubt for offer in self.offers if offer.late.doubt))

    @property
    def gain(self) -> float:
        return sum((offer.would_earn or 0) - (offer.earned or 0) for offer in self.offers)

    @property
    def needs_marking(self) -> bool:
        return any(offer.would_earn is None for offer in self.offers)


def latest(exam: Assignment, members: QuerySet[Member]) -> QuerySet[LateAnswer]:
    """Return the newest late answer to each question that these members have handed in."""
    sat = Sitting.objects.filter(assignment=exam, member__in=members).exclude(handed_in_at=None)
    every = LateAnswer.objects.filter(
        work__item__assignment=exam, work__item__retired=False, work__member__in=sat.values("member")
    )
    return LateAnswer.objects.filter(pk__in=every.values("work").annotate(newest=Max("pk")).values("newest"))


def waiting(exam: Assignment, members: QuerySet[Member]) -> list[Paper]:
    """Return the late answers that have not been accepted, by student."""
    found = latest(exam, members).filter(accepted_at=None)
    attempts = Attempt.objects.filter(work__in=found.values("work"), counts=True)
    counted = {attempt.work_id: attempt for attempt in attempts.select_related("submission")}
    answers = found.select_related("work__member__user", "work__variant", "work__exercise", "work__item")
    ordered = answers.order_by("work__member__user__name", "work__member", "work")
    return [
        Paper(member, [Offer(late, counted[late.work_id]) for late in theirs])
        for member, theirs in groupby(ordered, lambda late: late.work.member)
    ]


def accept(
    staff: StudentState, exam: Assignment, students: QuerySet[Member], shown: list[int]
) -> list[Change]:
    """Count the late answers with these ids in place of those handed in, which are kept.

    It is refused unless they are exactly what is waiting for their students.
    """
    owners = LateAnswer.objects.filter(pk__in=shown, work__item__assignment=exam).values("work__member")
    members = students.filter(pk__in=owners)
    what = "Answers that arrived after the end were accepted"
    with on_record(staff.course, members, exam, what, staff.member.user) as record:
        papers = waiting(exam, members)
        if not shown or {offer.late.pk for paper in papers for offer in paper.offers} != set(shown):
            raise Refused("These late answers have changed since you looked, so none was accepted.", 409)
        for paper in papers:
            state = StudentState(paper.member, course_state=staff.course_state)
            for offer in paper.offers:
                work = offer.late.work
                work.attempts.update(counts=False)
                work.draft = offer.late.draft
                work.save(update_fields=["draft"])
                record_answer(state, work, offer.entry, offer.result, counts=True)
                work.late_answers.filter(accepted_at=None).update(accepted_at=record.now)
    return record.changes
