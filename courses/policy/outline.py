"""A course's published content, held in memory so that pages query only what a student has done."""

from collections import defaultdict
from functools import cached_property, lru_cache
from uuid import UUID

from courses.models import Assignment, Course, Item
from courses.models.competitions import Team
from courses.policy.kinds import AssignmentKind, kind_of
from courses.spec.course import CourseSpec
from exercises.documents import Document
from exercises.models import stored

# An item's id and points and, if its score is locked, the item. A gradebook reads these 200,000 times.
Part = tuple[int, float, Item | None]


def part_of(item: Item) -> Part:
    return item.id, item.exercise.points, item if item.exercise.has_locked_score else None


class Outline:
    """A course's published content. It is shared between requests, so never change it."""

    def __init__(self, course: Course) -> None:
        self.folder = stored(course.revisions.values_list("manifest", flat=True).last() or {})
        self.lessons = {row.slug: row for row in course.lessons.filter(retired=False).order_by("position")}
        self.exercises = {row.slug: row for row in course.exercises.filter(retired=False).order_by("pk")}
        self.assignments = {
            row.slug: row for row in course.assignments.filter(retired=False).order_by("position")
        }
        self.exercises_by_id = {row.pk: row for row in self.exercises.values()}
        assignments = {row.pk: row for row in self.assignments.values()}
        self.items: dict[int, Item] = {}
        self._by_assignment: dict[int, list[Item]] = defaultdict(list)
        self._by_data: dict[int | None, list[Item]] = defaultdict(list)
        for item in Item.objects.filter(assignment__in=list(assignments), retired=False).order_by(
            "position", "pk"
        ):
            item.assignment, item.exercise = (
                assignments[item.assignment_id],
                self.exercises_by_id[item.exercise_id],
            )
            self.items[item.pk] = item
            self._by_assignment[item.assignment_id].append(item)
            self._by_data[item.exercise.data_id].append(item)
        # The ids of the homework that takes groups, or has some from when it did.
        self.grouped = {key for key, row in assignments.items() if kind_of(row).group_size > 1}
        self.grouped.update(
            Team.objects.filter(homework__in=list(assignments)).values_list("homework", flat=True)
        )

    @cached_property
    def spec(self) -> CourseSpec:
        """course.yaml, as it was published."""
        if not self.folder.manifest:
            return CourseSpec(slug="draft", title="Draft")
        return Document("course.yaml", self.folder.text("course.yaml")).validate(CourseSpec)

    @cached_property
    def categories(self) -> dict[str, list[int]]:
        """The ids of each category's assignments. A course that names no categories has one, called ""."""
        found = defaultdict(list)
        for row in self.assignments.values():
            found[self.spec.category_of(row.rules)].append(row.pk)
        return dict(found)

    @cached_property
    def kinds(self) -> dict[int, AssignmentKind]:
        return {each.pk: kind_of(each) for each in self.assignments.values()}

    @cached_property
    def parts(self) -> dict[int, list[Part]]:
        return {each.pk: list(map(part_of, self.items_of(each))) for each in self.assignments.values()}

    @cached_property
    def contests(self) -> dict[int, Item]:
        """Each competition's one item, by the assignment's id."""
        return {i.assignment_id: i for i in self.items.values() if kind_of(i.assignment).has_teams}

    @cached_property
    def done_here(self) -> list[Assignment]:
        """The assignments that students do on this site: all but the external ones."""
        return [each for each in self.assignments.values() if not kind_of(each).is_external]

    @cached_property
    def exams(self) -> list[Assignment]:
        return [each for each in self.assignments.values() if kind_of(each).has_sittings]

    @cached_property
    def homework_with_locked_scores(self) -> list[Item]:
        """The items in homework whose score is locked: models, and notebooks that withhold results."""
        locked = (item for item in self.items.values() if item.exercise.has_locked_score)
        others = {*self.contests, *(exam.pk for exam in self.exams)}
        return [item for item in locked if item.assignment_id not in others]

    @cached_property
    def code_in_exams(self) -> dict[int, list[int]]:
        """The ids of each exam's coding items, by the exam's id."""
        return {
            exam.pk: [item.pk for item in self.items_of(exam) if item.exercise.is_code] for exam in self.exams
        }

    def items_of(self, assignment: Assignment) -> list[Item]:
        return self._by_assignment.get(assignment.pk, [])

    def sharing_rows(self, item: Item) -> list[Item]:
        """Return every item, this one too, whose exercise is scored on the same holdout."""
        return self._by_data[item.exercise.data_id] if item.exercise.data_id else [item]


def outline_of(course: Course) -> Outline:
    return _outline(course.pk, course.edition)


@lru_cache(maxsize=32)
def _outline(course: int, _edition: UUID) -> Outline:
    while True:
        before = Course.objects.get(pk=course)
        try:
            outline = Outline(before)
        except KeyError:
            outline = None
        # A publication between two of its queries would leave it half old and half new.
        if Course.objects.filter(pk=course, edition=before.edition).exists():
            assert outline is not None
            return outline
