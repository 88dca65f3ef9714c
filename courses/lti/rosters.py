"""Following the LMS's roster. What a sheet's import would ask about is left for an instructor."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from django.utils import timezone

from courses.identity.rows import Row
from courses.identity.sheets import MAX_PEOPLE
from courses.lti import scopes
from courses.lti.calls import Connector, PlatformError, reading_answers
from courses.lti.claims import Person, RosterPage
from courses.lti.links import subject_of
from courses.models import Member
from courses.models.lti import CourseLink
from courses.people.roster import Decisions, enrol
from exercises.queue import Commit
from exercises.submissions import Refused
from grader.results import Unreadable

INTERVAL = timedelta(hours=1)
RETRY_AFTER = timedelta(minutes=5)
# More departures than both of these are more likely a mistake, or the end of term.
MOST_DROPPED, MOST_DROPPED_SHARE = 5, 0.1
_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


@dataclass(frozen=True)
class Roster:
    rows: list[Row]
    # Of all whom the LMS lets in, which includes the account behind its student view.
    subjects: set[str]


def read_roster(link: CourseLink) -> Roster:
    if not link.members_url:
        raise Refused("The LMS does not share its roster. People are added as they open a link.", 409)
    people: dict[str, Person] = {}
    with Connector(link.platform) as connector, reading_answers():
        for page in connector.pages(scopes.ROSTER, link.members_url, _MEDIA_TYPE):
            listed = RosterPage.model_validate(page).members
            people |= {each.subject: each for each in listed if each.role and each.status == "Active"}
            if len(people) > MAX_PEOPLE:
                raise PlatformError(f"A roster can list at most {MAX_PEOPLE:,} people.")
    known = {subject_of(member, link.platform) for member in link.course.members.all()}
    real = (person for person in people.values() if not person.is_test_user)
    return Roster([each.row(link.platform, keep_role=each.subject in known) for each in real], set(people))


def as_confirmed(link: CourseLink, row: Row) -> Row:
    """Return a launch's row, which makes an instructor only of someone whom the roster calls one too.

    Moodle launches a non-editing teacher as an instructor. An instructor can edit the course and its marks.
    """
    if row.role != Member.Role.INSTRUCTOR:
        return row
    with suppress(Refused, Unreadable):
        if any((each.subject, each.role) == (row.subject, row.role) for each in read_roster(link).rows):
            return row
    return replace(row, role=Member.Role.ASSISTANT)


def follow_roster(link: CourseLink) -> Commit:
    """Read the roster and enrol its people. It is safe to repeat. Return what stores how that went."""
    save, now = CourseLink.objects.filter(pk=link.pk).update, timezone.now()
    try:
        undecided = _follow(link, read_roster(link))
    except (Refused, Unreadable) as error:
        return partial(save, roster_problem=str(error), roster_due_at=now + RETRY_AFTER)
    return partial(
        save,
        roster_problem="",
        roster_read_at=now,
        roster_due_at=now + INTERVAL,
        undecided=undecided,
        departed=link.departed,
    )


def _follow(link: CourseLink, roster: Roster) -> int:
    """Enrol, drop and restore, and return how many people need a decision."""
    members = link.course.members.filter(guest=False).select_related("user")
    named = {each: subject for each in members if (subject := subject_of(each, link.platform))}
    students = [each for each in named if not (each.is_staff or each.dropped)]
    absent, departed = {*named.values()} - roster.subjects, set(link.departed)
    # Each is dropped once, so that someone whom an instructor restores stays.
    newly_absent, back = absent - departed, departed - absent
    leaving = [each for each in students if named[each] in newly_absent]
    returning = [each for each in named if named[each] in back]
    too_many = len(leaving) > max(MOST_DROPPED, MOST_DROPPED_SHARE * len(students))
    decisions = Decisions(
        drop=[] if too_many else [each.user.username for each in leaving],
        restore=[each.user.username for each in returning],
    )
    changes = enrol(link.course, roster.rows, decisions)
    link.departed = sorted(absent & {*departed, *(named.get(each) for each in changes.dropped)})
    return len(changes.doubtful) + too_many * len(leaving)
