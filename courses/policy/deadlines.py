"""When work is due for one student, and what lateness costs. Days are days on the course's wall clock."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

from courses.spec.course import LateStep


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
    # It has closed for good, whatever the time.
    is_final: bool = False

    @cached_property
    def last(self) -> datetime | None:
        """The last minute in which anything is taken for credit."""
        days = self.late_days + (self.penalties[-1].days if self.penalties else 0)
        return self.due and self._after(self.window_from or self.due, days)

    @cached_property
    def closes(self) -> datetime | None:
        return closing_time(self.last)

    def has_closed(self, now: datetime) -> bool:
        return self.is_final or (self.closes is not None and now >= self.closes)

    def sitting_end(self, started_at: datetime) -> datetime:
        ends_at = started_at + timedelta(minutes=self.minutes)
        return min(ends_at, self.closes or ends_at)

    def days_late(self, moment: datetime) -> int:
        """Return how many days late the moment is. Any part of a day counts as one."""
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


def closing_time(due: datetime | None) -> datetime | None:
    """Return the end of the due time's minute: 23:59:40 is on time for 23:59."""
    return due and due.astimezone(UTC).replace(second=0, microsecond=0) + timedelta(minutes=1)


def start_of_day(now: datetime, zone: ZoneInfo) -> datetime:
    return datetime.combine(now.astimezone(zone).date(), time(), zone)
