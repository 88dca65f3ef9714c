"""Sending marks. Nothing tells this module that a mark has moved: it compares them all with what it sent.

A difference is stored as waiting before it is sent, and as arrived only once the LMS has said so. So a call
whose answer is lost is made again, even if the mark has meanwhile moved back.
"""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.utils import timezone
from pydantic import Field, TypeAdapter
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade

from courses.lti import scopes
from courses.lti.calls import Connector, PlatformError, Rejected, reading_answers
from courses.lti.claims import Lenient, Url
from courses.lti.links import subject_of
from courses.lti.picker import targets_in
from courses.models import Assignment
from courses.models.lti import CourseLink, GradeColumn, SentMark
from courses.models.people import enrolled
from courses.policy.cohort import states_of, students_of
from courses.policy.course_state import CourseState
from courses.policy.student_state import StudentState
from exercises.queue import Commit

INTERVAL = timedelta(minutes=1)
COLUMNS_INTERVAL = timedelta(minutes=5)
LONGEST_WAIT = timedelta(hours=1)
# After this long or this many marks, the platform's other courses get their turn.
TURN_SECONDS, TURN_MARKS = 20, 500

State = SentMark.State
_MEDIA_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
# Canvas would take each score for work handed in at that moment, and could call it late.
_NO_NEW_SUBMISSION = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}


class Cell(NamedTuple):
    earned: float | None
    out_of: float
    comment: str = ""


class _LineItem(Lenient):
    url: Url = Field(validation_alias="id")
    target: str = Field("", validation_alias="resourceId")


_LINE_ITEMS = TypeAdapter(list[_LineItem])


@dataclass
class _Outcome:
    arrived: list[int] = field(default_factory=list)
    # The marks' ids, by what the LMS said and when to try again.
    failed: dict[tuple[str, datetime], list[int]] = field(default_factory=lambda: defaultdict(list))
    # The mark that was on its way when the LMS stopped answering.
    unanswered: int | None = None
    problem: str = ""


def current_marks(link: CourseLink) -> QuerySet[SentMark]:
    """Return the marks that are still kept up: those of enrolled students on present assignments."""
    marks = SentMark.objects.filter(enrolled("member__"), column__link=link)
    return marks.filter(column__assignment__retired=False, column__assignment__points__gt=0)


def send_marks(link: CourseLink) -> Commit:
    """Send what differs, for one turn. It is safe to repeat. Return what stores how that went."""
    outcome, course_state = _Outcome(), CourseState(link.course)
    with Connector(link.platform) as connector:
        try:
            _read_columns(link, connector)
        except PlatformError as error:
            outcome.problem = f"The gradebook's columns could not be read. {error}"
        _store_differences(link, course_state)
        _send(link, connector, course_state.now, outcome)
    return partial(_store_outcome, link, course_state, outcome)


def retry_now(link: CourseLink) -> None:
    current_marks(link).filter(state=State.FAILED).update(retry_at=None)
    CourseLink.objects.filter(pk=link.pk).update(columns_read_at=None)


def send_all_again(link: CourseLink) -> None:
    current_marks(link).update(state=State.WAITING, problem="", tries=0, retry_at=None)


def _read_columns(link: CourseLink, connector: Connector) -> None:
    """Add the columns that the LMS has made for picked assignments, and forget those that it has deleted."""
    now = timezone.now()
    scope = next((each for each in (scopes.READ_COLUMNS, scopes.COLUMNS) if each in link.scopes), None)
    is_fresh = link.columns_read_at and now < link.columns_read_at + COLUMNS_INTERVAL
    if is_fresh or not (scope and link.columns_url):
        return
    known = set(link.columns.values_list("url", flat=True))
    with reading_answers():
        pages = connector.pages(scope, link.columns_url, _MEDIA_TYPE)
        listed = {each.url: each.target for page in pages for each in _LINE_ITEMS.validate_python(page)}
    assignments = {key: each.assignment for key, each in targets_in(link.course).items() if each.assignment}
    GradeColumn.objects.bulk_create(
        (
            GradeColumn(link=link, url=url, assignment=assignments[target])
            for url, target in listed.items()
            if url not in known and target in assignments
        ),
        ignore_conflicts=True,
    )
    link.columns.filter(url__in=known - listed.keys()).delete()
    CourseLink.objects.filter(pk=link.pk).update(columns_read_at=now)


def _cell(state: StudentState, assignment: Assignment) -> Cell:
    """Return what the student sees of their mark. LTI has no way to excuse, so that is a comment."""
    if not state.can_see(assignment):
        return Cell(None, assignment.points)
    mark = state.student_mark(assignment)
    if mark.override and mark.override.excused:
        return Cell(None, mark.out_of, "Excused.")
    return Cell(mark.earned, mark.out_of, "Provisional until the holdout opens." if mark.provisional else "")


def _store_differences(link: CourseLink, course_state: CourseState) -> None:
    assignments = {each.pk: each for each in course_state.outline.assignments.values() if each.points}
    columns = list(link.columns.filter(assignment__in=list(assignments)).values_list("pk", "assignment"))
    if not columns:
        return
    stored = SentMark.objects.filter(column__link=link)
    sent = {row[:2]: row[2:] for row in stored.values_list("column", "subject", "member", *Cell._fields)}
    subjects = {member: subject_of(member, link.platform) for member in students_of(link.course)}
    changed = []
    for state in states_of(course_state, [member for member, subject in subjects.items() if subject]):
        member, subject = state.member.pk, subjects[state.member]
        for column, assignment in columns:
            cell, last = _cell(state, assignments[assignment]), sent.get((column, subject))
            if last != (member, *cell) and (last or cell.earned is not None or cell.comment):
                changed.append(
                    SentMark(column_id=column, subject=subject, member_id=member, **cell._asdict())
                )
    # In several transactions, as on SQLite each one holds up submissions.
    remaining = iter(changed)
    while batch := list(islice(remaining, 200)):
        SentMark.objects.bulk_create(
            batch,
            update_conflicts=True,
            unique_fields=["column", "subject"],
            update_fields=["member", *Cell._fields, "state", "problem", "tries", "retry_at"],
        )


def _due(link: CourseLink, now: datetime) -> QuerySet[SentMark]:
    unsent = current_marks(link).exclude(state=State.ARRIVED)
    # A mark whose student is no longer taken for that person in the LMS must not go to them.
    theirs = unsent.filter(subject=KeyTextTransform("subject", "member__identity"))
    return theirs.filter(Q(retry_at=None) | Q(retry_at__lte=now))


def _send(link: CourseLink, connector: Connector, now: datetime, outcome: _Outcome) -> None:
    deadline = time.monotonic() + TURN_SECONDS
    # Those tried least go first, so that one on which the LMS hangs does not hold up the rest.
    for mark in _due(link, now).select_related("column").order_by("tries", "pk")[:TURN_MARKS]:
        service = AssignmentsGradesService(connector, {"scope": [scopes.SCORE], "lineitem": mark.column.url})  # type: ignore[list-item]
        try:
            service.put_grade(_grade(mark, now))
        except Rejected as error:
            wait = min(INTERVAL * 2 ** min(mark.tries, 10), LONGEST_WAIT)
            outcome.failed[_explained(error), now + wait].append(mark.pk)
        except PlatformError as error:
            outcome.unanswered, outcome.problem = mark.pk, str(error)
            return
        else:
            outcome.arrived.append(mark.pk)
        if time.monotonic() > deadline:
            return


def _explained(error: Rejected) -> str:
    # Moodle's roster calls a non-editing teacher a learner, and this is all that it says of their marks.
    if "Incorrect score received" in str(error):
        return (
            f"{error} Moodle says this of someone who is not a student there, such as a non-editing teacher."
        )
    return str(error)


def _grade(mark: SentMark, compared_at: datetime) -> Grade:
    """Return a score, dated when it was compared so that the LMS refuses it if a newer one overtakes it."""
    grade = Grade().set_user_id(mark.subject).set_timestamp(compared_at.isoformat(timespec="milliseconds"))
    grade.set_score_maximum(mark.out_of).set_extra_claims(_NO_NEW_SUBMISSION)
    if mark.comment:
        grade.set_comment(mark.comment)
    if mark.earned is None:
        return grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
    # Even if it is provisional: Moodle blanks any other score.
    grade.set_score_given(mark.earned)
    return grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")


def _store_outcome(link: CourseLink, course_state: CourseState, outcome: _Outcome) -> None:
    marks, now, tried = SentMark.objects, timezone.now(), F("tries") + 1
    marks.filter(pk__in=outcome.arrived).update(state=State.ARRIVED, problem="", tried_at=now)
    for (problem, retry_at), keys in outcome.failed.items():
        marks.filter(pk__in=keys).update(
            state=State.FAILED, problem=problem, tries=tried, tried_at=now, retry_at=retry_at
        )
    if outcome.unanswered:
        marks.filter(pk=outcome.unanswered).update(tries=tried)
    wait = LONGEST_WAIT if course_state.has_ended else INTERVAL
    has_more = not outcome.unanswered and _due(link, course_state.now).exists()
    CourseLink.objects.filter(pk=link.pk).update(
        marks_problem=outcome.problem,
        marks_compared_at=course_state.now,
        marks_due_at=now if has_more else course_state.now + wait,
    )
