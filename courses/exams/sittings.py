"""Starting and handing in exams. The server keeps the clock, and hands in a sitting whose time is up."""

import secrets
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from courses.assignments.attempts import record_answer
from courses.assignments.drafts import draft_entry
from courses.exams.code import hand_in_code
from courses.limits.guesses import ACCESS_CODES
from courses.marks.answers import keep_hand_marks
from courses.marks.locks import lock_member
from courses.marks.record import on_record
from courses.marks.releases import store_releases
from courses.marks.summary import set_aside
from courses.models import Assignment, Attempt, Extension, Item, Member, Sitting, Work
from courses.models.exams import LateAnswer
from courses.policy.cohort import only
from courses.policy.student_state import StudentState
from courses.spec.course import Exam
from exercises import variants
from exercises.kinds.questions import QUESTION_KINDS
from exercises.queue import each_alone
from exercises.submissions import Refused

# For the last keystrokes, which are still on their way when the time runs out.
GRACE = timedelta(seconds=5)


def start(state: StudentState, exam: Assignment, access_code: str) -> Sitting:
    member = state.member
    if (sitting := state.sittings.get(exam.pk)) and not state.may_sit_again(exam):
        return sitting
    if state.has_closed(exam):
        raise Refused("This exam has closed.")
    _require_code(member, exam, access_code)
    with transaction.atomic():
        lock_member(member.pk)
        # Another request has begun it meanwhile.
        if (found := member.sittings.filter(assignment=exam).first()) and found != sitting:
            return found
        if sitting and state.extensions[exam.pk].resit == Extension.Resit.SAME:
            paper = _same_paper(sitting)
        else:
            paper = _new_paper(state, exam)
        if paper:
            return _begin_again(state, exam, found, paper) if found else _begin(state, exam, paper)
    raise Refused(
        "Your questions are still being prepared. The clock has not started: try again in a moment.", 409
    )


def _same_paper(sitting: Sitting) -> list[Work]:
    """Return copies of its works, with the answers as the student left them, late ones included."""
    kept = ("member_id", "exercise_id", "item_id", "variant_id", "draft")
    late = LateAnswer.objects.filter(work__in=works_of(sitting), declined_at=None).order_by("pk")
    newest = {item: {"draft": draft} for item, draft in late.values_list("work__item", "draft")}
    return [Work(**fields | newest.get(fields["item_id"], {})) for fields in works_of(sitting).values(*kept)]


def _new_paper(state: StudentState, exam: Assignment) -> list[Work]:
    """Return the works of a newly drawn paper, or none while its variants are being made."""
    items = _draw(state, exam)
    questions = [item for item in items if not item.exercise.is_code]
    if len(taken := variants.take_each([item.exercise.version_id for item in questions])) < len(questions):
        return []
    drawn = dict(zip(questions, taken, strict=True))
    return [
        Work(member=state.member, exercise=item.exercise, item=item, variant=drawn.get(item))
        for item in items
    ]


def _begin(state: StudentState, exam: Assignment, paper: list[Work]) -> Sitting:
    # The order of the rows is the order of the questions.
    Work.objects.bulk_create(paper)
    ends_at = state.deadline(exam).sitting_end(state.now)
    return Sitting.objects.create(member=state.member, assignment=exam, started_at=state.now, ends_at=ends_at)


def _begin_again(state: StudentState, exam: Assignment, earlier: Sitting, paper: list[Work]) -> Sitting:
    what = "Began the exam again, in place of the earlier sitting"
    # Read again, now that the member is locked.
    state = StudentState(state.member, course_state=state.course_state)
    mark = state.student_mark(exam)
    if is_overridden := state.staff_mark(exam).override is not None:
        what += ". What staff had set for that sitting lapses with it"
    with on_record(state.course, only(state.member), exam, what, about_time=True):
        if is_overridden:
            state.member.overrides.create(assignment=exam, reason=what)
        put_away(earlier)
        sitting = _begin(state, exam, paper)
        sitting.earlier_mark = mark.earned if mark.counted == mark.out_of else None
        sitting.marks_released_at = earlier.marks_released_at
        sitting.save(update_fields=["earlier_mark", "marks_released_at"])
        return sitting


def end_trial(member: Member, exam: Assignment) -> None:
    """Archive the sitting that a member of staff has handed in, so that they can try the exam again."""
    with transaction.atomic():
        lock_member(member.pk)
        for sitting in member.sittings.filter(assignment=exam).exclude(handed_in_at=None):
            put_away(sitting)


def put_away(sitting: Sitting) -> None:
    """Take a finished sitting out of its exam, and keep its works for staff to read."""
    assert sitting.handed_in_at
    replaced = sitting.member.replaced_sittings.create(
        assignment_id=sitting.assignment_id, started_at=sitting.started_at, handed_in_at=sitting.handed_in_at
    )
    replaced.works.set(works_of(sitting))
    set_aside(works_of(sitting))
    sitting.delete()


def is_running(sitting: Sitting, now: datetime) -> bool:
    return sitting.handed_in_at is None and now < sitting.ends_at + GRACE


def works_of(sitting: Sitting) -> Any:
    works = Work.objects.filter(member=sitting.member_id, item__assignment=sitting.assignment_id)
    return works.order_by("pk")


def can_be_answered(work: Work) -> bool:
    """Return False for a coding exercise that has become a question since the paper was drawn."""
    return work.variant_id is not None or work.exercise.is_code


def hand_in(state: StudentState, sitting: Sitting) -> None:
    """Mark the saved answers, queue the saved code, and release what is then due. A repeat does nothing."""
    _hand_in(state, sitting)
    store_releases(state.course, state.member)


def _hand_in(state: StudentState, sitting: Sitting) -> None:
    member = state.member
    if not (replaced := member.replaced_sittings.filter(assignment=sitting.assignment_id).last()):
        _mark_paper(state, sitting, [])
        return
    with on_record(state.course, only(member), None, "Handed in the exam again"):
        earlier = Attempt.objects.filter(work__replaced_sittings=replaced).select_related(
            "submission", "work"
        )
        _mark_paper(state, sitting, list(earlier.order_by("pk")))


def _mark_paper(state: StudentState, sitting: Sitting, earlier: list[Attempt]) -> None:
    """Mark the saved answers, and note the sitting as handed in.

    An answer unchanged since the earlier sitting keeps its mark, which staff may have given by hand or kept
    in a regrade.
    """
    by_variant = {attempt.submission.variant_id: attempt for attempt in earlier}
    by_exercise = {attempt.work.exercise_id: attempt for attempt in earlier}
    with transaction.atomic():
        lock_member(sitting.member_id)
        works = list(works_of(sitting).select_related("variant", "exercise"))
        sitting.handed_in_at = min(state.now, sitting.ends_at)
        if not Sitting.objects.filter(pk=sitting.pk, handed_in_at=None).update(
            handed_in_at=sitting.handed_in_at
        ):
            return
        for work in works:
            work.member = state.member
            if work.variant:
                _mark_question(state, work, by_variant.get(work.variant_id))
            elif can_be_answered(work):
                hand_in_code(state, work, by_exercise.get(work.exercise_id))
            else:
                set_aside(Work.objects.filter(pk=work.pk))
            if (same := by_exercise.get(work.exercise_id)) and same.work.variant_id == work.variant_id:
                keep_hand_marks(same.work, work)


def _mark_question(state: StudentState, work: Work, same: Attempt | None) -> None:
    assert work.variant is not None
    question, entry = work.variant.question, draft_entry(work)
    if same and same.submission.fields == entry.fields and same.submission.result:
        attempt = record_answer(state, work, entry, same.submission.result, counts=True)
        Attempt.objects.filter(pk=attempt.pk).update(regraded_to=same.regraded_to)
    else:
        result = QUESTION_KINDS[question.kind].mark_leniently(question, entry)
        record_answer(state, work, entry, result, counts=True)


def _require_code(member: Member, exam: Assignment, typed: str) -> None:
    assert isinstance(exam.rules, Exam)
    if not (code := exam.rules.access_code):
        return
    is_right = constant_time_compare(typed.strip().casefold(), code.strip().casefold())
    ACCESS_CODES.admit(member.user_id, is_right=is_right)
    if not is_right:
        raise Refused("That is not the access code.")


def _draw(state: StudentState, exam: Assignment) -> list[Item]:
    assert isinstance(exam.rules, Exam)
    rng, pools = secrets.SystemRandom(), defaultdict(list)
    for item in state.outline.items_of(exam):
        pools[item.position].append(item)
    items = [
        item
        for position, pool in enumerate(exam.rules.pools)
        for item in rng.sample(pools[position], pool.draw)
    ]
    if exam.rules.shuffle:
        rng.shuffle(items)
    return items


def hand_in_expired() -> None:
    def hand_in_for_student(sitting: Sitting) -> None:
        _hand_in(StudentState(sitting.member), sitting)

    running = Sitting.objects.filter(handed_in_at=None, ends_at__lte=timezone.now() - GRACE)
    expired = list(running.select_related("member__course", "member__user"))
    each_alone(hand_in_for_student, expired)
    each_alone(store_releases, {sitting.member.course for sitting in expired})
