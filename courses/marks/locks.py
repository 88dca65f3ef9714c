"""Row locks, which every transaction takes in this order so that none can deadlock:

1. the course, to change its content, dates or enrolment, to store releases, or to change a group's work;
2. its contests, by id, to change teams or entries;
3. members, by id, to change their works, attempts, sittings or marks;
4. jobs. A task that needs one of the others takes it in `Task.lock`, before its job's row.

A transaction may skip a level. It may lock several members only while it holds a course or a contest.
SQLite runs one write transaction at a time, so there these functions only read.
"""

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from courses.models import Course, Member, Work
from courses.models.competitions import Contest
from courses.policy.groups import members_in, works_of
from courses.policy.outline import outline_of


def lock_course(pk: int) -> Course:
    """Lock a course and its contests, and return the course as it now is."""
    course = Course.objects.select_for_update(no_key=True).get(pk=pk)
    lock_contests(Contest.objects.filter(item__assignment__course=pk))
    return course


def lock_contests(contests: QuerySet[Contest]) -> None:
    _lock(contests)


def lock_contest(pk: int) -> Contest:
    return Contest.objects.select_for_update(no_key=True).get(pk=pk)


def lock_members(members: QuerySet[Member]) -> None:
    _lock(members)


def lock_member(pk: int) -> None:
    _lock(Member.objects.filter(pk=pk))


def lock_course_for_groups(course: Course, item: int | None) -> None:
    """Lock the course if work on this item can move a group's marks. Late work can, through late days."""
    outline = outline_of(course)
    if not (outline.grouped and (found := outline.items.get(item or 0))):
        return
    homework = found.assignment
    can_be_late = outline.spec.late_days and outline.kinds[homework.pk].takes_late_work
    if homework.pk in outline.grouped or (can_be_late and homework.due and timezone.now() > homework.due):
        lock_course(course.pk)


def locked(work: Work, member: Member | None = None) -> Work:
    """Lock the work's members, and return the work as it now is.

    Name the `member` who is acting: if they have just changed group, they get the work that is now theirs.
    """
    member = member or work.member
    lock_course_for_groups(member.course, work.item_id)
    lock_member(member.pk)
    fresh = Work.objects.filter(pk=work.pk).first()
    if not fresh or fresh.group_id or fresh.member_id != member.pk:
        fresh = works_of(member).get(item=work.item_id)
    if fresh.group_id:
        lock_members(members_in(fresh.group_id))
    # Carried over so that they are not fetched again.
    for name in ("member", "exercise", "item", "variant"):
        field = Work._meta.get_field(name)
        if field.is_cached(work) and getattr(fresh, f"{name}_id") == getattr(work, f"{name}_id"):  # type: ignore[union-attr]
            setattr(fresh, name, getattr(work, name))
    return fresh


def _lock(rows: QuerySet) -> None:
    if connection.features.has_select_for_update:
        # Without `no_key`, inserting a row that refers to one of these would wait too, out of order.
        list(rows.select_for_update(of=["self"], no_key=True).order_by("pk").values_list("pk"))
