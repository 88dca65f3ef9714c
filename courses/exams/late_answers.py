"""Keeps exam answers that arrive after the end, and lets staff accept or decline them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

from django.db import transaction
from django.db.models import Max, QuerySet

from courses.assignments.attempts import record_answer
from courses.assignments.drafts import FieldChanges, entry_of, merge, values_of
from courses.exams import code
from courses.exams.sittings import GRACE, can_be_answered
from courses.marks.locks import lock_member
from courses.marks.record import on_record
from courses.models import Assignment, Attempt, Member, Sitting, Work
from courses.models.exams import LateAnswer
from courses.models.gradebook import Change
from courses.policy.hand_marks import with_hand_mark
from courses.policy.student_state import StudentState
from exercises.kinds import Entry
from exercises.kinds.questions import QUESTION_KINDS
from exercises.submissions import Refused
from grader.results import Result

MAX_FOR_A_QUESTION = 20


def keep(state: StudentState, sitting: Sitting, work: Work, changes: FieldChanges, *, in_room: bool) -> bool:
    """Store changes to a locked work whose sitting has ended. Return whether they change its answer."""
    earlier = work.late_answers.filter(accepted_at=None).last()
    before = earlier.draft if earlier else work.draft
    conflicts = merge(draft := dict(before), changes)
    merge(draft, {name: changes[name]._replace(after=(str(draft[name][1]),)) for name in conflicts})
    if entry_of(draft).fields == entry_of(before).fields:
        return False
    if work.late_answers.count() >= MAX_FOR_A_QUESTION or not can_be_answered(work):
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
    elif not in_room:
        doubt = "It came from outside the exam room, where it may also have been typed."
    elif conflicts:
        doubt = "Another tab or device saved a different answer, which may be the newer one."
    else:
        doubt = earlier.doubt if earlier else ""
    submission = None if work.variant_id else code.submit_draft(work, draft, state.now)
    work.late_answers.create(
        draft=draft, typed_at=typed_at, received_at=state.now, doubt=doubt, submission=submission
    )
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
    def result(self) -> Result | None:
        """None for code that has yet to be graded by the exercise as it is now."""
        work, submission = self.late.work, self.late.submission
        if work.variant:
            question = work.variant.question
            return QUESTION_KINDS[question.kind].mark_leniently(question, self.entry)
        return submission.result if submission and code.is_graded(submission, work) else None

    @property
    def needs_grading_again(self) -> bool:
        """Whether a fault of ours ended its grading, or the exercise has changed since."""
        return not self.result and not (self.late.submission and not self.late.submission.verdict)

    @property
    def earned(self) -> float | None:
        """The points of the answer that counts now, or None if it has no mark yet."""
        result = self.counted.submission.result
        if not (result and result.max_score and self.counted.work.has_answers):
            return self._points(self.counted.share)
        score = with_hand_mark(self.counted, result, held_too=True).score
        return self._points(score and score / result.max_score)

    @property
    def would_earn(self) -> float | None:
        if not self.result:
            return None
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

    @property
    def is_graded(self) -> bool:
        return all(offer.result for offer in self.offers)

    @property
    def needs_grading_again(self) -> bool:
        return any(offer.needs_grading_again for offer in self.offers)


def latest(exam: Assignment, members: QuerySet[Member]) -> QuerySet[LateAnswer]:
    """Return the newest late answer to each question that these members have handed in."""
    sat = Sitting.objects.filter(assignment=exam, member__in=members).exclude(handed_in_at=None)
    every = LateAnswer.objects.filter(
        work__item__assignment=exam, work__item__retired=False, work__member__in=sat.values("member")
    )
    return LateAnswer.objects.filter(pk__in=every.values("work").annotate(newest=Max("pk")).values("newest"))


def unaccepted(
    exam: Assignment, members: QuerySet[Member], *, declined: bool = False
) -> QuerySet[LateAnswer]:
    """Return the newest late answers that wait for a decision or, with `declined`, were declined."""
    return latest(exam, members).filter(accepted_at=None, declined_at__isnull=not declined)


def papers_of(found: QuerySet[LateAnswer]) -> list[Paper]:
    """Return these late answers by student."""
    attempts = Attempt.objects.filter(work__in=found.values("work"), counts=True)
    counted = {attempt.work_id: attempt for attempt in attempts.select_related("submission")}
    answers = found.select_related("work__member__user", "work__variant", "work__exercise", "submission")
    ordered = answers.order_by("work__member__user__name", "work__member", "work")
    return [
        Paper(member, [Offer(late, counted[late.work_id]) for late in theirs])
        for member, theirs in groupby(ordered, lambda late: late.work.member)
    ]


def accept(
    staff: StudentState, exam: Assignment, students: QuerySet[Member], shown: list[int]
) -> list[Change]:
    """Count the late answers with these ids in place of those handed in, which are kept."""
    members = _owners(exam, students, shown)
    what = "Answers that arrived after the end were accepted"
    with on_record(staff.course, members, exam, what, staff.member.user) as record:
        for paper in _papers_shown(exam, members, shown, "accepted"):
            if not paper.is_graded:
                raise Refused("Some of this code has yet to be graded, so none was accepted.", 409)
            state = StudentState(paper.member, course_state=staff.course_state)
            for offer in paper.offers:
                _count(state, offer)
                offer.late.work.late_answers.filter(accepted_at=None).update(
                    accepted_at=record.now, declined_at=None
                )
    return record.changes


def decline(
    staff: StudentState, exam: Assignment, students: QuerySet[Member], shown: list[int]
) -> list[Change]:
    """Let what was handed in stand. The late answers with these ids are kept, and can still be accepted."""
    members = _owners(exam, students, shown)
    what = "Answers that arrived after the end were declined"
    with on_record(staff.course, members, exam, what, staff.member.user, about_time=True) as record:
        papers = _papers_shown(exam, members, shown, "declined")
        works = [offer.late.work for paper in papers for offer in paper.offers]
        LateAnswer.objects.filter(work__in=works, accepted_at=None).update(declined_at=record.now)
    return record.changes


def grade_again(exam: Assignment, students: QuerySet[Member], shown: list[int]) -> None:
    """Queue the code among these late answers that has no mark by the exercise as it is now."""
    for member in _owners(exam, students, shown):
        with transaction.atomic():
            lock_member(member.pk)
            theirs = latest(exam, students.filter(pk=member.pk)).filter(pk__in=shown, accepted_at=None)
            for offer in (offer for paper in papers_of(theirs) for offer in paper.offers):
                if offer.needs_grading_again and (late := offer.late).work.exercise.is_code:
                    late.submission = code.submit_draft(late.work, late.draft, late.received_at)
                    late.save(update_fields=["submission"])


def _owners(exam: Assignment, students: QuerySet[Member], shown: list[int]) -> QuerySet[Member]:
    answers = LateAnswer.objects.filter(pk__in=shown, work__item__assignment=exam)
    return students.filter(pk__in=answers.values("work__member"))


def _papers_shown(exam: Assignment, members: QuerySet[Member], shown: list[int], verb: str) -> list[Paper]:
    """Return the papers of these late answers, which must be exactly what is listed for their students."""
    for declined in (False, True):
        found = unaccepted(exam, members, declined=declined)
        if shown and set(found.values_list("pk", flat=True)) == set(shown):
            return papers_of(found)
    raise Refused(f"These late answers have changed since you looked, so none was {verb}.", 409)


def _count(state: StudentState, offer: Offer) -> None:
    work = offer.late.work
    work.attempts.update(counts=False)
    work.draft = offer.late.draft
    work.save(update_fields=["draft"])
    if offer.late.submission:
        code.count_submission(state, work, offer.late.submission)
    else:
        assert offer.result is not None
        record_answer(state, work, offer.entry, offer.result, counts=True)
