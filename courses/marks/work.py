"""Starting a student's work on an exercise."""

from django.db import transaction

from courses.marks.groups import holder_among
from courses.marks.locks import lock_course_for_groups, lock_member, locked
from courses.marks.mended_keys import is_outdated_practice, with_mended_key
from courses.marks.summary import share_with_group
from courses.models import Exercise, Item, Member, Work
from courses.policy.groups import group_of, shared_work
from courses.policy.outline import outline_of
from exercises import variants


def open_work(member: Member, exercise: Exercise, item: Item | None) -> Work:
    """Return the student's or their group's work on an item, or their latest practice, begun if need be.

    A generated question has no variant yet while the worker is making one.
    """
    works = Work.objects.filter(member=member, item=item, exercise=exercise).select_related("variant")
    work = works.last()
    if work is None:
        with transaction.atomic():
            lock_course_for_groups(member.course, item.pk if item else None)
            lock_member(member.pk)
            if not (work := works.last()):
                return begin(member, exercise, item)
    work.member, work = member, shared_work(work)
    work.exercise = exercise
    return refreshed(work)


def begin(member: Member, exercise: Exercise, item: Item | None) -> Work:
    """Create the work, with a variant if it is a question. Call this in a transaction."""
    variant = None if exercise.is_code else variants.take(exercise.version_id)
    is_grouped = item and item.assignment_id in outline_of(member.course).grouped
    if not (item and is_grouped and (group := group_of(member, item.assignment))):
        return Work.objects.create(member=member, exercise=exercise, item=item, variant=variant)
    work = group.works.create(member=holder_among(group.pk), exercise=exercise, item=item, variant=variant)
    share_with_group(work)
    return work


def refreshed(work: Work) -> Work:
    """Return the work after its author's changes. Work under way for marks waits for a regrade."""
    if _needs_variant(work):
        with transaction.atomic():
            if _needs_variant(work := locked(work)):
                work.variant = variants.take(work.exercise.version_id)
                work.save(update_fields=["variant"])
    elif is_outdated_practice(work):
        return with_mended_key(work) or _next_round(work)
    return work


def _needs_variant(work: Work) -> bool:
    if work.variant is None:
        return not work.exercise.is_code
    untouched = not (work.draft or work.used or work.closed_at)
    return untouched and work.variant.version_id != work.exercise.version_id


def _next_round(work: Work) -> Work:
    with transaction.atomic():
        lock_member(work.member_id)
        later = Work.objects.filter(member=work.member_id, exercise=work.exercise, item=None, pk__gt=work.pk)
        return refreshed(later.last() or begin(work.member, work.exercise, None))
