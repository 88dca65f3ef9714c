"""Linking a course to one in an LMS, and keeping up with what launches say of that one."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from courses.lti.claims import Claims
from courses.lti.picker import Target
from courses.models import Course, Member, User
from courses.models.lti import CourseLink, Platform
from exercises.submissions import Refused


def link_for(platform: Platform, claims: Claims) -> CourseLink | None:
    links = platform.links.filter(deployment=claims.deployment, context=claims.context)
    return links.select_related("course").first()


def courses_taught_by(user: User) -> QuerySet[Course]:
    taught = user.memberships.filter(role=Member.Role.INSTRUCTOR, dropped=False)
    return Course.objects.filter(members__in=taught).select_related("lms_link").order_by("title")


def link_course(platform: Platform, claims: Claims, course: Course) -> CourseLink:
    try:
        with transaction.atomic():
            link = platform.links.create(course=course, deployment=claims.deployment, context=claims.context)
            note_services(link, claims)
    except IntegrityError:
        raise Refused("One of these two courses is linked already.", 409) from None
    return link


def note_services(link: CourseLink, claims: Claims) -> None:
    """Store the title and the services' addresses. A launch that leaves one out takes nothing away."""
    said = {name: getattr(claims, name) for name in ("title", "members_url", "columns_url", "scopes")}
    if changed := {name: value for name, value in said.items() if value and value != getattr(link, name)}:
        CourseLink.objects.filter(pk=link.pk).update(**changed)
        link.refresh_from_db(fields=list(changed))


def note_column(link: CourseLink, claims: Claims, target: Target) -> None:
    """Have the launched link's own column, if it has one, hold the marks of what the link opens."""
    if not claims.column_url:
        return
    column = link.columns.filter(url=claims.column_url)
    if not target.assignment:
        # The link may have opened an assignment until it was edited.
        if column.exists():
            column.delete()
    elif not column.filter(assignment=target.assignment).exists():
        link.columns.update_or_create(url=claims.column_url, defaults={"assignment": target.assignment})


def subject_of(member: Member, platform: Platform) -> str:
    """Return the platform's id for the member, or "" if it has never named them."""
    return member.identity.get("subject", "") if member.identity.get("issuer") == platform.issuer else ""
