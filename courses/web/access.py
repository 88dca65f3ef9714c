"""The only ways from a request to protected things. What someone may not have is simply not found."""

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from courses.models import Assignment, Attempt, Item, Lesson, Member, User, Work
from courses.policy.student_state import Standing
from exercises.models import Submission


def standing_in(user: User, course: str, assignment: str = "") -> Standing:
    """Naming the assignment that a page is about lets in the guests of an open competition."""
    member = get_object_or_404(Member.objects.filter(user=user).select_related("course"), course__slug=course)
    member.user = user
    if not (member.course.published or member.is_staff):
        raise Http404
    standing = Standing(member)
    if member.dropped:
        found = standing.outline.assignments.get(assignment)
        if member.is_staff or not (found and getattr(found.rules, "open_sign_up", False)):
            raise Http404
    return standing


def staff_in(user: User, course: str) -> Standing:
    if not (standing := standing_in(user, course)).member.is_staff:
        raise Http404
    return standing


def instructor_in(user: User, course: str) -> Standing:
    if not (standing := standing_in(user, course)).member.is_instructor:
        raise Http404
    return standing


def lesson_for(standing: Standing, slug: str) -> Lesson:
    if not (lesson := standing.outline.lessons.get(slug)):
        raise Http404
    return lesson


def assignment_for(standing: Standing, slug: str) -> Assignment:
    if not (assignment := standing.outline.assignments.get(slug)) or not standing.can_see(assignment):
        raise Http404
    return assignment


def item_for(standing: Standing, assignment: str, exercise: str) -> Item:
    """An exam's items are reached only through a sitting."""
    found = assignment_for(standing, assignment)
    for item in standing.outline.items_of(found):
        if item.exercise.slug == exercise and found.kind != "exam":
            return item
    raise Http404


def works_for(user: User) -> QuerySet[Work]:
    as_guest = Q(item__assignment__settings__open_sign_up=True, member__role=Member.Role.STUDENT)
    works = Work.objects.filter(Q(member__dropped=False) | as_guest, member__user=user)
    return works.select_related("member__course")


def work_for(user: User, pk: int) -> tuple[Standing, Work]:
    work = get_object_or_404(works_for(user).select_related("variant"), pk=pk)
    work.member.user = user
    return standing_on(work), work


def standing_on(work: Work) -> Standing:
    """The standing of the work's own student, if the work is still on offer to them."""
    standing = Standing(work.member)
    exercise = standing.outline.exercises_by_id.get(work.exercise_id)
    item = standing.outline.items.get(work.item_id or 0)
    offered = (
        (item and standing.can_see(item.assignment))
        if work.item_id
        else (exercise and exercise.practice_topic)
    )
    if not (exercise and offered):
        raise Http404
    work.exercise = exercise
    if item:
        work.item = item
    return standing


def attempt_for(user: User, pk: int) -> tuple[Standing, Attempt]:
    """For its student and the course's staff, with the student's standing; for a teammate, with their own."""
    attempts = Attempt.objects.select_related("submission", "work__member__course")
    attempt = get_object_or_404(
        attempts.defer("submission__content", "submission__predictions", "work__draft"), pk=pk
    )
    member = attempt.work.member
    standing = standing_on(attempt.work)
    if member.user_id == user.pk and not member.dropped:
        return standing, attempt
    if own := works_for(user).filter(seat__team__entries=pk).first():
        return standing_on(own), attempt
    staff_in(user, member.course.slug)
    return standing, attempt


def free_try_for(user: User, pk: int) -> Submission:
    return get_object_or_404(Submission.objects.exclude(mode=Submission.Mode.SUBMIT), pk=pk, owner=user.owner)
