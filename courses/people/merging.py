"""Merging two accounts of one person, and showing first what that would do."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from allauth.account.models import EmailAddress
from django.db import transaction

from courses.identity.rows import conflict
from courses.marks.deadline_changes import changing_course, follow_deadlines
from courses.models import Assignment, Course, Member, User
from courses.models.people import AccountChange
from courses.people.enrolment import changing_members
from courses.people.merging_work import Drafts, combine_work
from courses.people.references import move_references
from courses.policy.access_text import course_access
from courses.policy.cohort import only
from courses.policy.student_state import StudentState
from exercises.models import Job, Submission
from exercises.submissions import Refused

Marks = dict[Assignment, float | None]


@transaction.atomic
def merge_accounts(kept: User, ended: User, by: User) -> None:
    """Give `kept` every place, work, mark and right of `ended`, and delete that account."""
    with ExitStack() as locks:
        for course in Course.objects.filter(members__user=ended).order_by("pk"):
            locks.enter_context(changing_members(course))
        if Job.objects.filter(owner__in=[kept.owner, ended.owner]).exists():
            raise Refused("Something that they sent is still being graded. Try again in a minute.", 409)
        drafts = []
        for member in ended.memberships.select_related("course").order_by("course"):
            drafts += _move_place(member, kept, by)
        drafts += _move_account(ended, kept)
        handles = dict.fromkeys(filter(None, [ended.username, ended.email]))
        what = f"Merged with the account of {ended} ({', '.join(handles)})"
        User.objects.filter(pk=ended.pk).delete()
        AccountChange.objects.create(user=kept, what=what, drafts=drafts, made_by=by)


def _move_place(old: Member, user: User, by: User) -> Drafts:
    member, drafts = old.course.members.filter(user=user).first() or old, []
    both = Member.objects.filter(pk__in=[old.pk, member.pk])
    with changing_course(
        old.course, both, None, f"Merged with the account {old.user.username}", by
    ) as record:
        record.mention([member.pk], None)
        if member == old:
            only(old).update(user=user)
        else:
            drafts = combine_work(member, old)
            move_references(old, member)
            only(old).delete()
            only(member).update(**_combined(member, old))
            follow_deadlines(record.course, only(member), ())
    return drafts


def _combined(kept: Member, ended: Member) -> dict[str, object]:
    roles = list(Member.Role.values)
    # A place that is in use outranks one that was dropped, and that outranks a guest's.
    place = max(kept, ended, key=lambda each: (not each.dropped, not each.guest, roles.index(each.role)))
    other = ended if place is kept else kept
    return {
        **{name: getattr(place, name) for name in ("role", "dropped", "guest")},
        "section": place.section or other.section,
        "identity": other.identity | place.identity,
        "extra_time": max(kept.extra_time, ended.extra_time),
        "joined_at": kept.joined_at and ended.joined_at and min(kept.joined_at, ended.joined_at),
    }


def _move_account(ended: User, kept: User) -> Drafts:
    # Whoever made a link for either was trusted with only that one.
    for secrets in (ended.tokens, ended.links, kept.links, EmailAddress.objects.filter(user=ended)):
        secrets.all().delete()
    clashing = ended.page_drafts.filter(path__in=kept.page_drafts.values("path"))
    drafts = [dict(each) for each in clashing.values("path", "draft")]
    clashing.delete()
    move_references(ended, kept)
    Submission.objects.filter(owner=ended.owner).update(owner=kept.owner)
    User.objects.filter(pk=kept.pk).update(
        name=kept.name or ended.name,
        email=kept.email or ended.email,
        password=_password_holder(kept, ended).password,
        is_superuser=kept.is_superuser or ended.is_superuser,
        last_login=max(filter(None, [kept.last_login, ended.last_login]), default=None),
    )
    return drafts


def _password_holder(kept: User, ended: User) -> User:
    return ended if ended.has_usable_password() and not kept.has_usable_password() else kept


class MergedMark(NamedTuple):
    title: str
    kept: float | None
    ended: float | None
    merged: float | None

    @property
    def falls(self) -> bool:
        return (self.merged or 0) < max(self.kept or 0, self.ended or 0)


class MergedCourse(NamedTuple):
    title: str
    outcome: str
    marks: list[MergedMark]


@dataclass(frozen=True)
class MergePreview:
    # Each account, with what becomes of it and what it has.
    accounts: list[tuple[User, str, list[tuple[str, str]]]]
    courses: list[MergedCourse]
    warnings: list[str]
    password: str

    @property
    def facts(self) -> list[object]:
        """What a confirmation agrees to. Not the marks themselves, which a working student would outdate."""
        falls = [(each.outcome, [mark.title for mark in each.marks if mark.falls]) for each in self.courses]
        return [[about for *_, about in self.accounts], falls, self.warnings]


def preview_merge(kept: User, ended: User, by: User) -> MergePreview:
    """Return what merging would do, by doing it and rolling it back."""
    ours, theirs = _places(kept), _places(ended)
    before = [{course: _marks(member) for course, member in each.items()} for each in (ours, theirs)]
    with transaction.atomic():
        merge_accounts(kept, ended, by)
        courses = [
            _merged_course(member, before[0].get(course), before[1][course])
            for course, member in _places(kept).items()
            if course in theirs
        ]
        transaction.set_rollback(True)
    warnings = [
        f"The roster of {course.title} lists them as two people: the {differs} differs."
        for course in ours.keys() & theirs.keys()
        if (differs := conflict(ours[course].identity, theirs[course].identity))
    ]
    if any(mark.falls for course in courses for mark in course.marks):
        warnings.append("A mark is lower than one of the accounts has now, as when an override replaces it.")
    holder = _password_holder(kept, ended)
    return MergePreview(
        [(kept, "Stays", _about(kept, ours)), (ended, "Ends", _about(ended, theirs))],
        courses,
        sorted(warnings),
        f"the password of {holder.username}" if holder.has_usable_password() else "a new sign-in link",
    )


def _places(user: User) -> dict[Course, Member]:
    return {member.course: member for member in user.memberships.select_related("course").order_by("course")}


def _merged_course(member: Member, kept: Marks | None, ended: Marks) -> MergedCourse:
    marks = [
        MergedMark(each.title, (kept or {}).get(each), ended.get(each), mark)
        for each, mark in _marks(member).items()
    ]
    outcome = "The place moves to the account that stays" if kept is None else "The two places become one"
    given = [mark for mark in marks if (mark.kept, mark.ended, mark.merged) != (None, None, None)]
    return MergedCourse(member.course.title, f"{outcome}: {course_access(member).lower()}.", given)


def _marks(member: Member) -> Marks:
    """Return the marks as their student sees them, since an administrator is not on the course's staff."""
    state = StudentState(member)
    return {each: state.student_mark(each).earned for each in state.outline.assignments.values()}


def _about(user: User, places: dict[Course, Member]) -> list[tuple[str, str]]:
    about = [(course_access(member), course.title) for course, member in places.items()]
    if user.has_perm("courses.add_course"):
        about.append(("May", "Administer the site" if user.is_superuser else "Create courses"))
    if not (user.aliases.exists() or user.lms_accounts.exists()):
        about.append(("Vouched for", "By no roster, LMS or campus"))
    return about
