"""The record of changes. Whatever staff do that can move a mark or access is done inside `on_record`.

It compares each student before and after. The same comparison is the preview: see `courses.marks.previews`.
"""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from courses.marks.locks import lock_course, lock_members
from courses.models import Assignment, Course, Item, Member, User
from courses.models.competitions import Seat, Team
from courses.models.gradebook import Change
from courses.policy.access_text import NO_ACCESS, AccessWriter, course_access
from courses.policy.cohort import states_of
from courses.policy.course_state import CourseState
from courses.policy.outline import outline_of
from courses.policy.student_state import Points, StudentState
from courses.policy.totals import report
from exercises.submissions import Refused
from grader.results import SLACK, rounded

MAX_REASON = 1000
_NO_MARK = Points(0)


class Snapshot(NamedTuple):
    """One student's marks and access at one moment, each by assignment id."""

    member: Member
    marks: dict[int, Points]
    access: dict[int, str]
    percent: float | None
    letter: str
    open_holdouts: set[Item]


@dataclass
class Record:
    course: Course
    what: str
    by: User | None = None
    reason: str = ""
    # It gives nothing of a mark away, so students see it even while an exam's marks are held.
    about_time: bool = False
    now: datetime = field(default_factory=timezone.now)
    # For an assignment's id, or None for the course, words that take the place of `what`.
    causes: dict[int | None, str] = field(default_factory=dict)
    # By member, the assignments that get an entry even if nothing moved. None stands for the course.
    always: dict[int, set[int | None]] = field(default_factory=dict)
    before: dict[int, Snapshot] = field(default_factory=dict)
    # Members of their groups, who get an entry only if something moves for them.
    teammates: dict[int, Snapshot] = field(default_factory=dict)
    # By member, a `what` and a `reason` of their own.
    wording: dict[int, tuple[str, str]] = field(default_factory=dict)
    # The entries that were written, once the block has ended.
    changes: list[Change] = field(default_factory=list)

    def watch(self, members: QuerySet[Member]) -> None:
        """Lock these members, and note how they stand now unless that is already noted."""
        self.before |= self._watch_new(members)

    def watch_teammates(self, members: QuerySet[Member], *, tell_why: bool) -> None:
        """Watch those whom the change can reach through a group. Its reason may be another's private one."""
        self.teammates |= self._watch_new(members)
        if not tell_why:
            self.wording |= dict.fromkeys(self.teammates, (f"Through a group: {self.what}", ""))

    def _watch_new(self, members: QuerySet[Member]) -> dict[int, Snapshot]:
        lock_members(members)
        watched = self.before.keys() | self.teammates.keys()
        new = [member for member in members.all() if member.pk not in watched]
        return {snapshot.member.pk: snapshot for snapshot in self._snapshots(new)}

    def mention(self, members: Collection[int], assignment: Assignment | None) -> None:
        """Give these members an entry for the assignment, or for the course, even if nothing moves."""
        for member in members:
            self.always.setdefault(member, set()).add(assignment.pk if assignment else None)

    def write(self) -> None:
        before = self.before | self.teammates
        members = list(Member.objects.filter(pk__in=list(before)))
        self.changes = [
            change
            for new in self._snapshots(members)
            for change in self._differences(before[new.member.pk], new)
        ]
        Change.objects.bulk_create(self.changes)

    def _snapshots(self, members: list[Member]) -> Iterator[Snapshot]:
        writer = AccessWriter(course_state := CourseState(self.course, self.now))
        for state in states_of(course_state, members):
            found, access = report(state), writer.access_of(state)
            held = {
                exam.id: state.staff_mark(exam) for exam in state.outline.exams if found.marks[exam.id].held
            }
            yield Snapshot(
                state.member, found.marks | held, access, found.percent, found.letter, _open_holdouts(state)
            )

    def _differences(self, old: Snapshot, new: Snapshot) -> list[Change]:
        member, always = new.member, self.always.get(new.member.pk, set())
        roles = course_access(old.member), course_access(member)
        is_marked = not (old.member.is_staff and member.is_staff)
        opened = {item.assignment_id for item in new.open_holdouts - old.open_holdouts}
        changes = []
        for key in old.marks | new.marks if is_marked else filter(None, always):
            earlier, later = old.marks.get(key, _NO_MARK), new.marks.get(key, _NO_MARK)
            access = old.access.get(key, NO_ACCESS), new.access.get(key, NO_ACCESS)
            # New work takes nothing away, and a change of role says all that it does to access.
            if access[0] == access[1] or key not in old.access or roles[0] != roles[1]:
                access = "", ""
            # A guest has no marks but those of what they entered.
            moved = _has_moved(earlier, later) and not (member.guest and not earlier.counted)
            if moved or access[0] or key in always or key in opened:
                changes.append(change := self._entry(member, key, access, earlier, later))
                if key in opened:
                    change.opens_holdout = True
                    change.what += ". That opened the holdout, whose mark replaces the provisional one"
        total_moved = (
            is_marked and not member.guest and (old.percent, old.letter) != (new.percent, new.letter)
        )
        if roles[0] != roles[1] or None in always or (total_moved and not changes):
            changes.append(self._entry(member, None, roles if roles[0] != roles[1] else ("", "")))
        for change in changes if total_moved else ():
            change.total_before, change.total_after = old.percent, new.percent
            change.letter_before, change.letter_after = old.letter, new.letter
        return changes

    def _entry(
        self,
        member: Member,
        assignment: int | None,
        access: tuple[str, str],
        earlier: Points = _NO_MARK,
        later: Points = _NO_MARK,
    ) -> Change:
        what, reason = self.wording.get(member.pk, (self.causes.get(assignment, self.what), self.reason))
        return Change(
            member=member,
            assignment_id=assignment,
            what=what,
            reason=reason,
            made_by=self.by,
            about_time=self.about_time,
            before=earlier.earned,
            after=later.earned,
            out_of_before=rounded(earlier.counted),
            out_of_after=rounded(later.counted),
            provisional=later.provisional,
            access_before=access[0],
            access_after=access[1],
        )


@contextmanager
def on_record(
    course: Course,
    members: QuerySet[Member],
    assignment: Assignment | None,
    what: str,
    by: User | None = None,
    reason: str = "",
    *,
    about_time: bool = False,
) -> Iterator[Record]:
    """Run the block in a transaction with the members locked, and then write down what it moved.

    `assignment` gets an entry for each member, whether its mark moved or not. Their groups in it are watched.
    """
    with transaction.atomic():
        record = Record(course, what, by, reason, about_time)
        if is_grouped := assignment and assignment.pk in outline_of(course).grouped:
            lock_course(course.pk)
        record.watch(members)
        if is_grouped:
            teams = Seat.objects.filter(member__in=members, team__homework=assignment).values("team")
            record.watch_teammates(Member.objects.filter(seats__team__in=teams), tell_why=True)
        if assignment:
            record.mention(record.before, assignment)
            others = outline_of(course).kinds.keys() - {assignment.pk}
            record.causes |= dict.fromkeys(others, f"{assignment.title}: {what}")
        yield record
        record.write()


def team_on_record(
    team: Team, what: str, by: User | None = None, reason: str = ""
) -> AbstractContextManager[Record]:
    course = Course.objects.get(assignments__items=team.contest_id)
    members = Member.objects.filter(pk__in=team.seats.values("member"))
    return on_record(course, members, None, what, by, reason)


def require_plain_reason(reason: str) -> None:
    if len(reason) > MAX_REASON or "\0" in reason:
        raise Refused(f"A reason is plain text of at most {MAX_REASON:,} characters.", 400)


def _has_moved(earlier: Points, later: Points) -> bool:
    return earlier.earned != later.earned or abs(earlier.counted - later.counted) > SLACK


def _open_holdouts(state: StudentState) -> set[Item]:
    return {
        item
        for item in (*state.outline.homework_with_locked_scores, *state.outline.contests.values())
        if (work := state.works.get(item.id)) and work.final_id and state.holdout_is_open(item, work)
    }
