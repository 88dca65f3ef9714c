"""Looking up protected objects for a request. Whatever someone may not have is not found."""

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from courses.exams.room import require_room_while_sitting
from courses.models import Assignment, Attempt, Item, Lesson, Member, User, Work
from courses.models.competitions import Seat
from courses.policy.groups import members_sharing, shared_work
from courses.policy.kinds import kind_of
from courses.policy.sections import is_limited, visible_members
from courses.policy.student_state import StudentState
from exercises.models import Submission


def member_in(user: User, course: str, assignment: str = "") -> StudentState:
    """Return the user's state in a course.

    Naming an `assignment` also admits an open competition's guests.
    """
    member = get_object_or_404(Member.objects.filter(user=user).select_related("course"), course__slug=course)
    member.user = user
    if not (member.course.published or member.is_staff):
        raise Http404
    state = StudentState(member)
    if not state.has_access(state.outline.assignments.get(assignment)):
        raise Http404
    return state


def staff_in(user: User, course: str) -> StudentState:
    if not (state := member_in(user, course)).member.is_staff:
        raise Http404
    return state


def instructor_in(user: User, course: str) -> StudentState:
    if not (state := member_in(user, course)).member.is_instructor:
        raise Http404
    return state


def student_for(staff: StudentState, pk: int) -> StudentState:
    """Return the state of a member whom the staff may see, even a dropped one, since their work is kept."""
    member = get_object_or_404(visible_members(staff.member).select_related("user"), pk=pk)
    return StudentState(member, course_state=staff.course_state)


def visible_author(staff: StudentState, work: Work) -> Member:
    """Return whose the work is: of a group, someone in the staff's sections. Raise 404 if there is nobody."""
    if not is_limited(staff.member):
        return work.member
    sharing = members_sharing(Work.objects.filter(pk=work.pk))
    if not (member := sharing.filter(pk__in=visible_members(staff.member)).first()):
        raise Http404
    return member


def lesson_for(state: StudentState, slug: str) -> Lesson:
    if not (lesson := state.outline.lessons.get(slug)):
        raise Http404
    return lesson


def assignment_for(state: StudentState, slug: str) -> Assignment:
    if not (assignment := state.outline.assignments.get(slug)) or not state.can_see(assignment):
        raise Http404
    return assignment


def exam_for(state: StudentState, slug: str) -> Assignment:
    if not kind_of(exam := assignment_for(state, slug)).has_sittings:
        raise Http404
    return exam


def item_for(state: StudentState, assignment: str, exercise: str) -> Item:
    """Return an assignment's item, unless it is an exam's, which is reached only through a sitting."""
    found = assignment_for(state, assignment)
    for item in state.outline.items_of(found):
        if item.exercise.slug == exercise and not kind_of(found).has_sittings:
            return item
    raise Http404


def works_for(user: User) -> QuerySet[Work]:
    as_guest = Q(item__assignment__settings__open_sign_up=True, member__guest=True)
    own = Q(Q(member__dropped=False) | as_guest, member__user=user)
    seats = Seat.objects.filter(member__user=user, member__dropped=False)
    works = Work.objects.filter(own | Q(group__in=seats.values("team"), is_copy=False))
    return works.select_related("member__course")


def member_behind(user: User, work: Work) -> Member:
    """Return the user's membership, for one of `works_for`. A group's work can be in another's name."""
    member = work.member
    if member.user_id != user.pk:
        member = user.memberships.select_related("course").get(course=member.course_id)
    member.user = user
    return member


def work_for(user: User, pk: int) -> tuple[StudentState, Work]:
    work = get_object_or_404(works_for(user).select_related("variant"), pk=pk)
    member, work = member_behind(user, work), shared_work(work)
    return state_for_work(work, member), work


def state_for_work(work: Work, member: Member | None = None) -> StudentState:
    """Return the state of the work's student, or of one `member` of its group, if it is still available."""
    state = StudentState(member or work.member)
    exercise = state.outline.exercises_by_id.get(work.exercise_id)
    item = state.outline.items.get(work.item_id or 0)
    offered = (
        (item and state.can_see(item.assignment)) if work.item_id else (exercise and exercise.practice_topic)
    )
    if not (exercise and offered):
        raise Http404
    work.exercise = exercise
    if item:
        work.item = item
    return state


def attempt_for(user: User, pk: int) -> tuple[StudentState, Attempt]:
    """Return an attempt with its student's state or, for a teammate who asks, with the teammate's.

    Only the student, their teammates and the staff who see the student may have it.
    """
    attempts = Attempt.objects.select_related("submission", "work__member__course")
    attempt = get_object_or_404(
        attempts.defer("submission__small_file", "submission__predictions", "work__draft"), pk=pk
    )
    member = attempt.work.member
    state = state_for_work(attempt.work)
    if member.user_id == user.pk and not member.dropped:
        # Even how long an exam's code takes to grade can tell of its hidden cases.
        exam = None if attempt.submission.variant_id or member.is_staff else _exam_of(attempt)
        if exam and not state.may_see_paper(exam):
            raise Http404
        return state, attempt
    if own := works_for(user).filter(Q(seat__team__entries=pk) | Q(pk=attempt.work_id)).first():
        return state_for_work(own, member_behind(user, own)), attempt
    visible_author(staff_in(user, member.course.slug), attempt.work)
    return state, attempt


def own_attempt_for(user: User, pk: int) -> tuple[StudentState, Attempt]:
    """Return an attempt at a coding exercise, to the person who sent it, unless it is an exam's."""
    state, attempt = attempt_for(user, pk)
    if attempt.sender_id != user.pk or attempt.submission.variant_id or _exam_of(attempt):
        raise Http404
    return state, attempt


def _exam_of(attempt: Attempt) -> Assignment | None:
    item = attempt.work.item
    return item.assignment if item and kind_of(item.assignment).has_sittings else None


def free_try_for(user: User, pk: int, address: str) -> Submission:
    trials = Submission.objects.exclude(mode=Submission.Mode.SUBMIT)
    found = get_object_or_404(trials, pk=pk, owner=user.owner)
    if found.verdict and found.version_id:
        require_room_while_sitting(user, address, found.version_id)
    return found
