"""Creating a course: empty, from a zip, or as a copy. It starts as a draft, with only its creator in it."""

from dataclasses import dataclass
from datetime import date

from django.db import IntegrityError, transaction

from courses.authoring import term_dates
from courses.authoring.contents import Manifest, changes_between, document
from courses.authoring.drafts import keep, record, require_editable
from courses.authoring.paths import COURSE
from courses.authoring.permissions import guarded_by
from courses.authoring.yaml_edits import rewrite
from courses.models import Course, Member, User
from courses.models.authoring import Draft, Edit
from courses.models.content import new_join_code
from courses.spec.course import CourseSpec
from exercises.faults import InvalidCourse
from exercises.models import stored
from exercises.submissions import Refused


@dataclass(frozen=True)
class TermDates:
    starts: date | None = None
    # When the term of the course that is copied began.
    started: date | None = None
    weeks: int = 14


@dataclass(frozen=True)
class Origin:
    """The files that a course starts from."""

    message: str
    manifest: Manifest
    guarded: tuple[str, ...] = ()
    # An earlier class has seen its dates and its exams' access codes.
    was_taught: bool = False


def create_course(user: User, slug: str, title: str, zone: str, origin: Origin, term: TermDates) -> Course:
    """Create a course as a draft.

    It gets a new secret, so its splits and simulated rows are not its origin's.
    """
    try:
        text = _adapted(origin, {"slug": slug, "title": title} | ({"timezone": zone} if zone else {}), term)
    except InvalidCourse as error:
        raise Refused(str(error), 400) from None
    manifest = {**origin.manifest, COURSE: keep(COURSE, text)}
    require_editable(slug, changes_between({}, manifest), manifest)
    guarded = {*origin.guarded, *guarded_by(manifest, manifest)}
    zone = document(manifest, COURSE).validate(CourseSpec).timezone.key
    try:
        with transaction.atomic():
            course = Course.objects.create(slug=slug, title=title, timezone=zone, published=False)
            Member.objects.create(course=course, user=user, role=Member.Role.INSTRUCTOR)
            record(Draft(course=course), manifest, guarded, Edit(author=user, message=origin.message))
    except IntegrityError:
        raise Refused(f"The address `{slug}` is taken. Choose another.", 409) from None
    return course


def _adapted(origin: Origin, names: dict[str, str], term: TermDates) -> bytes:
    if COURSE not in origin.manifest:
        return rewrite("", names)
    source = document(origin.manifest, COURSE)
    spec, values = source.validate(CourseSpec), source.values
    values.update(names)
    # Copy the entries, since a YAML alias can share one mapping between two assignments.
    if "assignments" in values:
        values["assignments"] = [dict(entry) for entry in values["assignments"]]
    dated = term_dates.earliest(spec)
    if term.starts and dated:
        term_dates.shift(values, spec, term.starts, term.started)
    elif term.starts:
        term_dates.lay_out(values, term.starts, term.weeks)
    elif dated and origin.was_taught:
        raise Refused("That course has dates. Say when the new term starts, and they will move with it.", 400)
    for entry in values.get("assignments", []):
        if origin.was_taught and entry.get("access_code"):
            entry["access_code"] = new_join_code()[:6]
    return rewrite(stored(origin.manifest).text(COURSE), values)
