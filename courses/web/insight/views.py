"""Pages about the whole class."""

from collections.abc import Callable

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from courses.insight import live, warning_signs
from courses.insight.answers import commonest_answers
from courses.insight.classroom import class_states
from courses.insight.difficulty import Figures, figures_of
from courses.insight.holdouts import holdouts_of
from courses.policy.deadlines import closing_time
from courses.policy.kinds import kind_of
from courses.web.access import assignment_for, staff_in
from courses.web.http import Request, is_htmx
from courses.web.insight.access import any_item_for
from courses.web.paging import page_of

STALLED_A_PAGE = 25
# How many are listed for an assignment, and for one exercise.
COMMONEST_MISTAKES, MOST_MISTAKES = 10, 50
_COLUMNS: dict[str, Callable[[Figures], float | None]] = {
    "students": lambda each: len(each.first),
    "first": lambda each: each.mean,
    "final": lambda each: each.final_mean,
    "discrimination": lambda each: each.link.value if each.link else None,
}


def overview(request: Request, course: str) -> HttpResponse:
    staff = staff_in(request.user, course)
    student_states = class_states(staff)
    now_on = {
        assignment: live.class_progress(assignment, student_states)
        for assignment in live.live_assignments(staff)
    }
    reasons = warning_signs.reasons(staff, student_states, now_on)
    stalled = [(each.member, reasons[each.member.pk]) for each in student_states if each.member.pk in reasons]
    stalled.sort(key=lambda row: (-len(row[1]), str(row[0].user).casefold()))
    context = {
        "state": staff,
        "students": len(student_states),
        "live": [(assignment, live.bands(class_progress)) for assignment, class_progress in now_on.items()],
        "queue": live.grading_queue(staff),
        "stalled": page_of(request, stalled, STALLED_A_PAGE),
        "assignments": staff.outline.done_here,
    }
    return render(request, "insight/overview.html", context)


@never_cache
def watch(request: Request, course: str, assignment: str) -> HttpResponse:
    staff = staff_in(request.user, course)
    found = assignment_for(staff, assignment)
    class_progress = live.class_progress(found, class_states(staff))
    status, name = request.GET.get("state", ""), request.GET.get("name", "").strip().casefold()
    listed = [
        progress
        for progress in class_progress
        if status in ("", progress.status) and name in _known_as(progress)
    ]
    order = list(live.STATES)
    listed.sort(
        key=lambda progress: (order.index(progress.status), str(progress.state.member.user).casefold())
    )
    queue = live.grading_queue(staff, found)
    due = staff.course_state.deadline(found).due
    context = {
        "state": staff,
        "assignment": found,
        "due": due,
        "closes": closing_time(due),
        "students": len(class_progress),
        "begun": sum(progress.has_begun for progress in class_progress),
        "done": sum(progress.status == "done" for progress in class_progress),
        "last_end": max(
            (progress.ends_at for progress in class_progress if progress.sitting and progress.ends_at),
            default=None,
        ),
        "bands": live.bands(class_progress),
        "rows": page_of(request, listed),
        "queue": queue,
        "changing": queue["ours"] or not due or any(progress.ends_at for progress in class_progress),
    }
    return render(request, "insight/now.html" if is_htmx(request) else "insight/watch.html", context)


def _known_as(progress: live.StudentProgress) -> str:
    member = progress.state.member
    return f"{member.user} {member.user.username} {member.section}".casefold()


def questions(request: Request, course: str, assignment: str) -> HttpResponse:
    staff = staff_in(request.user, course)
    if kind_of(found := assignment_for(staff, assignment)).has_teams:
        return redirect(found.url)
    figures = figures_of(staff.outline.items_of(found))
    mistakes = [(each, mistake) for each in figures for mistake in each.mistakes]
    context = {
        "state": staff,
        "assignment": found,
        "figures": _sorted(figures, request.GET.get("sort", "")),
        "doubtful": [each for each in figures if each.assessment.tone == "bad"],
        "mistakes": sorted(mistakes, key=lambda row: -row[1].students)[:COMMONEST_MISTAKES],
    }
    return render(request, "insight/questions.html", context)


def _sorted(figures: list[Figures], column: str) -> list[Figures]:
    """Return them lowest first by a column, with blanks last, or in the assignment's order for no column."""
    if not (value := _COLUMNS.get(column)):
        return figures
    return sorted(figures, key=lambda each: (value(each) is None, value(each)))


def exercise(request: Request, course: str, assignment: str, exercise: str) -> HttpResponse:
    staff = staff_in(request.user, course)
    item = any_item_for(staff, assignment, exercise)
    # Its boards withhold scores that these figures would give away.
    if kind_of(item.assignment).has_teams:
        return redirect(item.assignment.url)
    figures = next(each for each in figures_of(staff.outline.items_of(item.assignment)) if each.item == item)
    definition = item.exercise.definition
    context = {
        "state": staff,
        "assignment": item.assignment,
        "item": item,
        "figures": figures,
        "mistakes": [(figures, mistake) for mistake in figures.mistakes[:MOST_MISTAKES]],
        "answers": commonest_answers(figures),
        "prompt": "" if definition.generated or item.exercise.is_code else definition.spec.prompt,
        "holdouts": item.exercise.data_id and holdouts_of(staff, item),
    }
    return render(request, "insight/exercise.html", context)
