"""The first pages: someone's courses, and one course at a glance."""

from dataclasses import dataclass
from functools import lru_cache
from html import unescape

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, strip_tags
from django.utils.text import Truncator

from courses.demo.tour import tour
from courses.models import Assignment, FinishedLesson
from courses.policy.cohort import with_all_marks
from courses.policy.deadlines import Deadline
from courses.policy.kinds import kind_of
from courses.policy.student_state import Points, StudentState
from courses.policy.times import when
from courses.web.access import member_in
from courses.web.http import Request
from exercises.markup import block


@lru_cache(maxsize=4096)
def _heading(url: str, title: str, description: str) -> str:
    gist = Truncator(unescape(strip_tags(block(description)))).words(16, " …")
    return format_html('<a href="{}">{}</a><small>{}</small>', url, title, gist)


@dataclass
class Summary:
    assignment: Assignment
    deadline: Deadline
    visible: bool
    closed: bool
    points: Points
    handed_in: int
    size: int

    @property
    def finished(self) -> bool:
        return self.handed_in >= self.size

    @property
    def heading(self) -> str:
        assignment = self.assignment
        if not self.visible:
            return assignment.title
        return _heading(assignment.url, assignment.title, assignment.rules.description)

    @property
    def status(self) -> str:
        label, course, due = kind_of(self.assignment).label, self.assignment.course, self.deadline.due
        if kind_of(self.assignment).is_external:
            return label + (f" · {when(self.assignment.due, course)}" if self.assignment.due else "")
        if not self.visible:
            return f"Opens {when(self.deadline.opens, course)}"
        timing = (
            f"{'Closed' if self.closed else 'Due'} {when(due, course)}".strip()
            if due or self.closed
            else "No due date"
        )
        return f"{label} · " * bool(label) + f"{timing} · {self.handed_in} of {self.size} handed in"


def summarise(state: StudentState, assignment: Assignment) -> Summary:
    works = (state.works.get(item) for item, _, _ in state.outline.parts[assignment.id])
    return Summary(
        assignment,
        state.deadline(assignment),
        state.can_see(assignment),
        state.has_closed(assignment),
        state.student_mark(assignment),
        handed_in=sum(1 for work in works if work and work.used),
        size=assignment.size,
    )


def home(request: Request) -> HttpResponse:
    members = (
        request.user.memberships.filter(dropped=False).select_related("course").order_by("course__title")
    )
    stops = next(filter(None, map(tour, members)), [])
    return render(request, "home.html", {"members": members, "stops": stops})


def course(request: Request, course: str) -> HttpResponse:
    state = with_all_marks(member_in(request.user, course))
    read = set(FinishedLesson.objects.filter(member=state.member.pk).values_list("lesson", flat=True))
    lessons = [(lesson, lesson.pk in read) for lesson in state.outline.lessons.values()]
    summaries = [summarise(state, assignment) for assignment in state.outline.assignments.values()]
    to_do = [summary for summary in summaries if summary.visible and not (summary.closed or summary.finished)]
    dated = sorted(
        (summary for summary in to_do if summary.deadline.due), key=lambda s: s.deadline.due or state.now
    )
    context = {
        "state": state,
        "lessons": lessons,
        "read": sum(done for _, done in lessons),
        "next_lesson": next((lesson for lesson, done in lessons if not done), None),
        "summaries": summaries,
        "next_due": next(iter(dated or to_do), None),
        "handed_in": sum(summary.handed_in for summary in summaries),
        "size": sum(summary.size for summary in summaries),
    }
    return render(request, "course/home.html", context)
