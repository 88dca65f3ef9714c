"""Giving a hand mark, to one answer or to many that are alike, and letting an assignment's go out."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from courses.marking import rubrics
from courses.marking.queues import answers_like, answers_to
from courses.marks.hand_marks import save_marks
from courses.marks.locks import lock_course
from courses.marks.record import on_record
from courses.marks.releases import release_hand_marks
from courses.models import Assignment, Member
from courses.models.gradebook import Change
from courses.models.marking import UNMARKED, Answer
from courses.policy.hand_marks import released_at
from courses.policy.questions import Question
from exercises.submissions import Refused
from grader.results import SLACK


@dataclass(frozen=True)
class Decision:
    """What a marker decided. With no `points`, the ticked items give the mark."""

    ticks: Collection[int] = ()
    points: float | None = None
    comment: str = ""
    # The fingerprints of the rubric's items as the marker saw them.
    shown: Collection[str] = ()
    # With nothing ticked or typed it is still a mark: the one that the rubric starts from.
    is_mark: bool = False

    def __bool__(self) -> bool:
        return bool(self.is_mark or self.ticks or self.comment) or self.points is not None


def mark(
    staff: Member,
    question: Question,
    answer: Answer,
    decision: Decision,
    seen: str,
    *,
    unmarked_too: bool = False,
    marked_too: bool = False,
) -> list[Change]:
    """Mark the answer and, if asked, those like it. An empty decision takes its mark away.

    `seen` is the `marked_at` that the marker's page showed, so that nobody's mark is replaced unseen.
    """
    with transaction.atomic():
        lock_course(staff.course_id)
        answer = Answer.objects.get(pk=answer.pk)
        if str(answer.marked_at) != seen:
            given = "no mark" if answer.share is None else question.mark_text(answer.share)
            raise Refused(f"Someone has just given this {given}. Save again to replace their mark.", 409)
        wanted = [Q(share=None)] * unmarked_too + [Q(share__isnull=False)] * marked_too
        others = [each for which in wanted for each in answers_like(staff, question, answer).filter(which)]
        if decision:
            return _give(staff, question, [answer, *others], decision)
        return _take_away(staff, question, answer)


def mark_blanks(staff: Member, question: Question, comment: str) -> list[Change]:
    """Give no points to every unmarked answer that was left as the handout has it."""
    with transaction.atomic():
        lock_course(staff.course_id)
        blanks = list(answers_to(staff, question).filter(UNMARKED, digest=""))
        return _give(staff, question, blanks, Decision(points=0, comment=comment))


def _give(staff: Member, question: Question, answers: list[Answer], decision: Decision) -> list[Change]:
    rubric, now, before = rubrics.rubric_of(question), timezone.now(), {}
    if not all(rubrics.fingerprints(rubric).get(key) in decision.shown for key in decision.ticks):
        raise Refused("An item that you ticked has just been changed. Check the mark, and save again.", 409)
    if not rubric.pk:
        rubric.save()
    ticks, share = [item for item in rubric.items if item["id"] in decision.ticks], 0.0
    for answer in answers:
        old, is_same = answer.share, (answer.ticks, answer.comment) == (ticks, decision.comment)
        answer.ticks, answer.comment = ticks, decision.comment
        total = rubrics.ticked_total(question, rubric, answer)
        points = total if decision.points is None else decision.points
        share = question.share_of(points)
        moves = old is None or abs(share - old) > SLACK
        if is_same and not moves:
            continue
        if moves and old is not None and answer.marked_by_id != staff.user_id:
            answer.replaced_share, answer.replaced_marker_id = old, answer.marked_by_id
        answer.share, answer.offset, answer.marked_by, answer.marked_at = (
            share,
            points - total,
            staff.user,
            now,
        )
        before[answer] = old if old is not None or not question.automatic else answer.automatic_share
    what = f"“{question.title}” was marked by hand: {question.mark_text(share)}"
    return save_marks(staff, question, before, what, decision.comment) if before else []


def _take_away(staff: Member, question: Question, answer: Answer) -> list[Change]:
    if answer.share is None:
        return []
    if not question.automatic and released_at(question.item.assignment):
        raise Refused("This mark has gone out, so it can be changed but not taken away.", 409)
    before = {answer: answer.share}
    answer.share, answer.ticks, answer.offset, answer.comment = None, [], 0, ""
    answer.marked_by, answer.marked_at = None, timezone.now()
    answer.replaced_share = answer.replaced_marker = None
    return save_marks(staff, question, before, f"The hand mark on “{question.title}” was taken away")


def release(instructor: Member, assignment: Assignment) -> list[Change]:
    """Let the assignment's hand marks count and be seen. Later ones then go out as they are given."""
    with transaction.atomic():
        course = lock_course(instructor.course_id)
        if released_at(assignment):
            return []
        held = Answer.objects.filter(work__item__assignment=assignment, automatic=False, share__isnull=False)
        members = Member.objects.filter(pk__in=held.values("work__member"))
        with on_record(course, members, assignment, "Hand marks were released", instructor.user) as record:
            release_hand_marks(assignment, record.now)
    return record.changes
