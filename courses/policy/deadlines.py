"""When work is due for one student, and what lateness costs. Days are days on the course's wall clock."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from courses.models import Assignment
from courses.spec.course import Exam, Homework, LateStep


class Allowances(NamedTuple):
    """What one student has been given, beyond what the assignment gives everyone."""

    extended_to: datetime | None = None
    # What is left of their budget, not counting what they have spent on this assignment.
    late_days: int = 0
    # For exams: in percent, and minutes in place of the exam's own.
    extra_time: int = 0
    minutes: int | None = None
    # See `Extension.window_from`.
    window_from: datetime | None = None


NOTHING_GIVEN = Allowances()
MOST_EXTRA_TIME = 500


class LatePenalty(NamedTuple):
    """The late days that work spends, and the share of its marks that it keeps."""

    days: int
    factor: float


@dataclass(frozen=True)
class Deadline:
    zone: ZoneInfo
    opens: datetime | None
    due: datetime | None
    extended: bool = False
    # Late days that can be spent here, before the penalties start.
    late_days: int = 0
    penalties: tuple[LateStep, ...] = ()
    # For an exam.
    minutes: float = 0
    # In place of `due`, as the time from which late work is taken for so many days.
    window_from: datetime | None = None

    @property
    def last(self) -> datetime | None:
        """The last minute in which anything is taken for credit."""
        days = self.late_days + (self.penalties[-1].days if self.penalties else 0)
        return self.due and self._after(self.window_from or self.due, days)

    @property
    def closes(self) -> datetime | None:
        return closing_time(self.last)

    def has_closed(self, now: datetime) -> bool:
        closes = self.closes
        return closes is not None and now >= closes

    def days_late(self, moment: datetime) -> int:
        """Any part of a day counts as one."""
        if self.due is None:
            return 0
        days = max(0, (moment - self.due).days - 1)
        while moment >= (closing_time(self._after(self.due, days)) or moment):
            days += 1
        return days

    def late_penalty(self, moment: datetime) -> LatePenalty:
        if self.window_from and self.has_closed(moment):
            return LatePenalty(0, 0)
        late = self.days_late(moment)
        if late <= self.late_days:
            return LatePenalty(late, 1)
        for step in self.penalties:
            if late <= self.late_days + step.days:
                return LatePenalty(self.late_days, 1 - step.penalty)
        return LatePenalty(0, 0)

    def _after(self, start: datetime, days: int) -> datetime:
        return (start.astimezone(self.zone) + timedelta(days=days)).astimezone(UTC) if days else start


def effective_deadline(assignment: Assignment, given: Allowances = NOTHING_GIVEN) -> Deadline:
    """The one source of a student's deadline, for pages, marks and the holdout's lock alike."""
    rules, due = assignment.rules, assignment.due
    if extended := bool(due and given.extended_to and given.extended_to > due):
        due = given.extended_to
    zone, opens = assignment.course.zone, assignment.opens
    if isinstance(rules, Exam):
        # The window grows too, or extra time would be no use in an exam that everyone sits at once.
        minutes = (given.minutes or rules.minutes) * (100 + given.extra_time) / 100
        extra = timedelta(minutes=max(0, minutes - rules.minutes))
        return Deadline(zone, opens, due and due + extra, extended, minutes=minutes)
    if isinstance(rules, Homework):
        late_days = given.late_days if rules.late_days is None else min(given.late_days, rules.late_days)
        window_from = given.window_from and assignment.due and max(given.window_from, assignment.due)
        return Deadline(zone, opens, due, extended, late_days, tuple(rules.late), window_from=window_from)
    return Deadline(zone, opens, due, extended)


def closing_time(due: datetime | None) -> datetime | None:
    """A due time covers its whole minute: 23:59:40 is on time for 23:59."""
    return due and due.astimezone(UTC).replace(second=0, microsecond=0) + timedelta(minutes=1)


def start_of_day(now: datetime, zone: ZoneInfo) -> datetime:
    return datetime.combine(now.astimezone(zone).date(), time(), zone)
