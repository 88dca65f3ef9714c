"""When work is due, for one student."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from courses.models import Assignment


def closing_time(due: datetime | None) -> datetime | None:
    """A due time covers its whole minute: 23:59:40 is on time for 23:59."""
    return due and due.astimezone(UTC).replace(second=0, microsecond=0) + timedelta(minutes=1)


@dataclass(frozen=True)
class Deadline:
    opens: datetime | None
    due: datetime | None
    # The first moment at which nothing more is taken for credit.
    closes: datetime | None
    extended: bool = False

    def has_opened(self, now: datetime) -> bool:
        return self.opens is None or now >= self.opens

    def has_closed(self, now: datetime) -> bool:
        return self.closes is not None and now >= self.closes


def effective_deadline(assignment: Assignment, extended_to: datetime | None = None) -> Deadline:
    """The one source of a student's deadline, for pages, marks and the holdout's lock alike."""
    due = assignment.due
    if extended := bool(extended_to and (due is None or extended_to > due)):
        due = extended_to
    return Deadline(assignment.opens, due, closing_time(due), extended)


def start_of_day(now: datetime, zone: ZoneInfo) -> datetime:
    return datetime.combine(now.astimezone(zone).date(), time(), zone)
