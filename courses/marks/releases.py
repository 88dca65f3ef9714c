"""Releases: exam marks or hand marks going out, a holdout opening, and a competition closing.

Each is a stored fact, which pages only read. `store_releases` stores those that have fallen due. It runs
every minute, after a student's own action that can bring one on, and before and after every change to
dates or enrolment. So no later change can take a release back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from courses.marks import summary
from courses.marks.flags import look_for_flags
from courses.marks.locks import lock_course, lock_members
from courses.marks.teams import follow_enrolment, rerank
from courses.models import Assignment, Course, Member, Sitting, Work
from courses.models.competitions import Contest, Seat
from courses.models.exams import ExamRelease
from courses.models.marking import Answer, HandMarkRelease
from courses.policy.cohort import states_of
from courses.policy.course_state import CourseState
from courses.policy.kinds import exam_kind
from exercises.queue import each_alone


@dataclass(frozen=True)
class DueReleases:
    exams: list[Assignment]
    # Each row's id, with its member's.
    sittings: dict[int, int]
    works: dict[int, int]
    contests: list[Contest]

    def __bool__(self) -> bool:
        return bool(self.exams or self.sittings or self.works or self.contests)

    @property
    def members(self) -> QuerySet[Member]:
        entrants = Seat.objects.filter(team__contest__in=self.contests).values_list("work__member", flat=True)
        return Member.objects.filter(pk__in={*self.sittings.values(), *self.works.values(), *entrants})


def store_releases(
    course: Course, member: Member | None = None, before: Callable[[QuerySet[Member]], None] | None = None
) -> None:
    """Store every release that is due. With `member`, look at nobody else's holdouts.

    `before` is called with the members whose marks are about to change. Call this outside a transaction,
    or with the course locked.
    """
    if not _due(CourseState(course), member):
        return
    with transaction.atomic():
        course = lock_course(course.pk)
        members = _due(CourseState(course), member).members
        lock_members(members)
        # A submission may have come in before the locks were held.
        due, now = _due(CourseState(course), member), timezone.now()
        if before:
            before(due.members)
        for exam in due.exams:
            ExamRelease.objects.update_or_create(exam=exam, defaults={"released_at": now})
        release_sittings(Sitting.objects.filter(pk__in=list(due.sittings)), now)
        summary.open_holdouts(Work.objects.filter(pk__in=list(due.works)), now)
        for contest in due.contests:
            follow_enrolment(course)
            _reveal(contest, now)


def store_all_releases() -> None:
    """Store what is due in every course that has a held mark or a locked holdout."""
    now = timezone.now()
    sittings = Sitting.objects.filter(marks_released_at=None, assignment__retired=False)
    works = _works_with_locked_scores().filter(Q(item__assignment__due__lte=now) | Q(closed_at__isnull=False))
    contests = Contest.objects.filter(revealed_at=None, item__retired=False)
    waiting = (
        Q(pk__in=sittings.values("assignment__course"))
        | Q(
            pk__in=works.filter(item__retired=False, item__assignment__kind="homework").values(
                "exercise__course"
            )
        )
        | Q(pk__in=contests.values("item__assignment__course"))
    )
    each_alone(store_releases, Course.objects.filter(waiting))


def release_sittings(sittings: QuerySet[Sitting], now: datetime) -> None:
    sittings.filter(marks_released_at=None).exclude(handed_in_at=None).update(marks_released_at=now)


def release_hand_marks(assignment: Assignment, now: datetime) -> None:
    """Let an assignment's hand marks count. Call this with the course and their members locked."""
    HandMarkRelease.objects.create(assignment=assignment, released_at=now)
    marked = Answer.objects.filter(work__item__assignment=assignment, automatic=False, share__isnull=False)
    summary.update_summary(*Work.objects.filter(pk__in=marked.values("work")).defer("draft"))


def close_contest(contest: Contest, now: datetime) -> None:
    """Stop taking entries before the due time. Call this with the course locked."""
    Contest.objects.filter(pk=contest.pk, closed_at=None).update(closed_at=now)


def _due(course_state: CourseState, member: Member | None) -> DueReleases:
    exams = [exam for exam in course_state.outline.exams if exam_kind(exam).gives_out_marks(course_state)]
    held = Sitting.objects.filter(assignment__in=exams, marks_released_at=None).exclude(handed_in_at=None)
    return DueReleases(
        exams=[
            exam
            for exam in exams
            if not exam_kind(exam).has_been_released(course_state) and course_state.has_closed_for_all(exam)
        ],
        sittings=dict(held.values_list("pk", "member")),
        works=_holdouts_due(course_state, member),
        contests=_contests_due(course_state),
    )


def _works_with_locked_scores() -> QuerySet[Work]:
    # While a submission waits the final one can still change, and only one holdout is ever shown.
    has_locked_score = Q(exercise__data__isnull=False) | Q(exercise__withholds_results=True)
    return Work.objects.filter(has_locked_score, holdout_opened_at=None, pending=0, final__isnull=False)


def _holdouts_due(course_state: CourseState, member: Member | None) -> dict[int, int]:
    outline = course_state.outline
    closed = [
        item for item in outline.homework_with_locked_scores if course_state.has_closed(item.assignment)
    ]
    works = _works_with_locked_scores().filter(
        Q(item__in=closed) | Q(item__in=outline.homework_with_locked_scores, closed_at__isnull=False)
    )
    if member:
        works = works.filter(Q(member=member) | Q(group__in=member.seats.values("team")))
    if not (rows := list(works.values_list(*_WORK))):
        return {}
    owners = {row[1] for row in rows}
    members = [member] if member and owners == {member.pk} else list(Member.objects.filter(pk__in=owners))
    items = None if member else {each for row in rows for each in outline.sharing_rows(outline.items[row[2]])}
    states = {state.member.pk: state for state in states_of(course_state, members, items)}
    due, waiting = {}, set()
    for work, owner, item, group in rows:
        earning = states[owner].still_earning_on_rows_of(outline.items[item])
        # A group's holdout waits for the other work of every member but the dropped.
        if group and (outline.items[item] in earning or (earning and not states[owner].member.dropped)):
            waiting.add((group, item))
        elif group or not earning:
            due[work] = owner
    return {work: due[work] for work, _, item, group in rows if work in due and (group, item) not in waiting}


_WORK = ("pk", "member", "item", "group")


def _contests_due(course_state: CourseState) -> list[Contest]:
    closed = [
        item.pk
        for item in course_state.outline.contests.values()
        if course_state.has_closed(item.assignment) and not course_state.is_revealed(item.assignment)
    ]
    return [
        contest
        for contest in Contest.objects.filter(pk__in=closed).select_related("item__assignment")
        if not contest.teams.filter(Q(pending__gt=0) | Q(rescoring=True)).exists()
        # With nobody to rank it stays shut, so that a mistyped due date can still be put right.
        and (contest.closed_at or contest.teams.filter(of_staff=False, used__gt=0).exists())
    ]


def _reveal(contest: Contest, now: datetime) -> None:
    contest.closed_at, contest.revealed_at = contest.closed_at or contest.item.assignment.due, now
    contest.save(update_fields=["closed_at", "revealed_at"])
    rerank(contest)
    summary.use_better_finals(Work.objects.filter(seat__team__contest=contest))
    look_for_flags(contest.pk)
