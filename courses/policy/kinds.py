"""One class for each kind of assignment. Whatever differs between the kinds is asked of these."""

from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Generic, TypeVar

from courses.models import Assignment, Item, Work
from courses.policy.deadlines import NOTHING_GIVEN, Allowances, Deadline
from courses.spec.course import Competition, Exam, External, Homework, Rules, in_zone

if TYPE_CHECKING:
    from courses.policy.course_state import CourseState
    from courses.policy.student_state import StudentState

R = TypeVar("R", bound=Rules)


class AssignmentKind(ABC, Generic[R]):
    # Shown beside the title in lists.
    label = ""
    # Students start a clock, get a paper of their own, and hand it in whole.
    has_sittings = False
    # Students enter as teams, which share their entries, quota and mark.
    has_teams = False
    # Work is taken after the due time, for late days or a penalty.
    takes_late_work = False
    # Students can share one work on each exercise.
    takes_groups = False
    # It has no exercises. Staff enter its marks, which are stored as overrides.
    is_external = False

    def __init__(self, assignment: Assignment, rules: R) -> None:
        self.assignment, self.rules = assignment, rules

    @abstractmethod
    def deadline(self, given: Allowances = NOTHING_GIVEN) -> Deadline:
        """Return the deadline of a student with these allowances."""

    def closes_for_all(self, course_state: "CourseState") -> datetime:
        """Return when the last student's time runs out. The assignment must have a due time."""
        closings = (self.deadline(given).closes for given in self._allowances_in_use(course_state))
        return max(closes for closes in closings if closes)

    def _allowances_in_use(self, course_state: "CourseState") -> set[Allowances]:
        return {NOTHING_GIVEN}

    @property
    def is_self_paced(self) -> bool:
        """Whether students do it in their own time, so that its keys wait for nobody else."""
        return self.assignment.due is None

    @property
    def can_be_extended(self) -> bool:
        return False

    @property
    def group_size(self) -> int:
        """The most students who can share their work on it as a group."""
        return 1

    @property
    def admits_guests(self) -> bool:
        """Whether people from outside the course can take part."""
        return False

    @property
    def submissions_per_day(self) -> int | None:
        return None

    def attempt_limit(self, item: Item, work: Work | None) -> int | None:
        return None

    def holdout_is_open(self, course_state: "CourseState", work: Work) -> bool:
        return work.holdout_opened_at is not None

    def has_seen_results(self, state: "StudentState") -> bool:
        """Return whether the student has seen a holdout score, a key or a mark that more time could use."""
        items = state.outline.items_of(self.assignment)
        sharing = (state.works.get(other.pk) for item in items for other in state.outline.sharing_rows(item))
        own = (state.works.get(item.pk) for item in items)
        return any(work and work.holdout_opened_at for work in sharing) or any(
            work and work.closed_at for work in own
        )


class HomeworkKind(AssignmentKind[Homework]):
    takes_late_work = True
    takes_groups = True

    def deadline(self, given: Allowances = NOTHING_GIVEN) -> Deadline:
        assignment, most = self.assignment, self.rules.late_days
        due = _extended(assignment.due, given)
        return Deadline(
            assignment.course.zone,
            assignment.opens,
            due,
            extended=due != assignment.due,
            late_days=given.late_days if most is None else min(given.late_days, most),
            penalties=tuple(self.rules.late),
            window_from=given.window_from and assignment.due and max(given.window_from, assignment.due),
        )

    def _allowances_in_use(self, course_state: "CourseState") -> set[Allowances]:
        """Return the allowances given. Everyone is taken to have all their late days, which saves a query."""
        budget = course_state.outline.spec.late_days
        dates = self.assignment.extensions.in_force().values_list("due", "window_from").distinct()
        return {Allowances(due, budget, window_from=start) for due, start in [(None, None), *dates]}

    @property
    def can_be_extended(self) -> bool:
        return self.assignment.due is not None

    @property
    def group_size(self) -> int:
        return self.rules.team_size

    @property
    def submissions_per_day(self) -> int | None:
        return self.rules.submissions_per_day

    def attempt_limit(self, item: Item, work: Work | None) -> int | None:
        if item.exercise.is_code:
            return self.rules.attempts
        if self.rules.question_attempts:
            return self.rules.question_attempts
        # With a second try, options can be ruled out until only the right one is left.
        variant = getattr(work, "variant", None)
        has_options = variant.question.has_options if variant else item.exercise.may_have_options
        return 1 if has_options else self.rules.attempts


class ExamKind(AssignmentKind[Exam]):
    label = "Exam"
    has_sittings = True

    @property
    def is_self_paced(self) -> bool:
        """An opening time, a code or a room shows that the class sits it together."""
        rules = self.rules
        return super().is_self_paced and not (rules.opens or rules.access_code or rules.networks)

    def deadline(self, given: Allowances = NOTHING_GIVEN) -> Deadline:
        assignment, usual = self.assignment, self.rules.minutes
        due = _extended(assignment.due, given)
        minutes = (given.minutes or usual) * (100 + given.extra_time) / 100
        # The window grows too, or extra time would be no use in an exam that everyone sits at once.
        extra = timedelta(minutes=max(0, minutes - usual))
        return Deadline(
            assignment.course.zone,
            assignment.opens,
            due and due + extra,
            extended=due != assignment.due,
            minutes=minutes,
        )

    def _allowances_in_use(self, course_state: "CourseState") -> set[Allowances]:
        return {NOTHING_GIVEN} | course_state.exam_allowances.get(self.assignment.pk, set())

    @property
    def can_be_extended(self) -> bool:
        return True

    def has_seen_results(self, state: "StudentState") -> bool:
        return state.exam_mark_is_released(self.assignment)

    def holdout_is_open(self, course_state: "CourseState", work: Work) -> bool:
        """Return True: a paper holds one model, whose mark is the holdout's and is held with the rest."""
        return True

    def gives_out_marks(self, course_state: "CourseState") -> bool:
        """Return whether whoever has handed in is now due their mark, with nothing for staff to do.

        Marks tell which answers were right, so by default they wait until nobody can sit the exam. After
        that, someone who is given another sitting gets their mark on handing in.
        """
        exam, shown = self.assignment, self.rules.show_answers
        if exam.due is None:
            return not isinstance(shown, datetime) or course_state.now >= in_zone(shown, exam.course.zone)
        return (
            shown == "when_done"
            or self.has_been_released(course_state)
            or course_state.has_closed_for_all(exam)
        )

    def has_been_released(self, course_state: "CourseState") -> bool:
        """Return whether the class's marks have gone out. Moving the due time past that moment undoes it."""
        due, released_at = self.assignment.due, course_state.exam_releases.get(self.assignment.pk)
        return bool(due and released_at and released_at >= due)


class CompetitionKind(AssignmentKind[Competition]):
    label = "Competition"
    has_teams = True

    def deadline(self, given: Allowances = NOTHING_GIVEN) -> Deadline:
        """Return the one deadline that everyone has: no extension or late day applies."""
        return Deadline(self.assignment.course.zone, self.assignment.opens, self.assignment.due)

    @property
    def admits_guests(self) -> bool:
        return self.rules.open_sign_up

    @property
    def submissions_per_day(self) -> int | None:
        return self.rules.submissions_per_day

    def attempt_limit(self, item: Item, work: Work | None) -> int | None:
        return self.rules.attempts

    def holdout_is_open(self, course_state: "CourseState", work: Work) -> bool:
        return course_state.is_revealed(self.assignment)


class ExternalKind(AssignmentKind[External]):
    label = "Marked elsewhere"
    is_external = True

    def deadline(self, given: Allowances = NOTHING_GIVEN) -> Deadline:
        """Return a deadline that never passes, so that a mark not yet entered does not count as zero."""
        return Deadline(self.assignment.course.zone, None, None)


KINDS: dict[str, type[AssignmentKind]] = {
    "homework": HomeworkKind,
    "exam": ExamKind,
    "competition": CompetitionKind,
    "external": ExternalKind,
}


def kind_of(assignment: Assignment) -> AssignmentKind:
    return KINDS[assignment.rules.kind](assignment, assignment.rules)


def exam_kind(exam: Assignment) -> ExamKind:
    kind = kind_of(exam)
    assert isinstance(kind, ExamKind)
    return kind


def _extended(due: datetime | None, given: Allowances) -> datetime | None:
    return due and max(due, given.extended_to or due)
