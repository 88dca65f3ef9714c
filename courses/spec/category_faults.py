"""Checking how course.yaml sorts its assignments into grading categories."""

from collections.abc import Iterator

from courses.spec.course import CourseSpec
from exercises.documents import Document, suggestion
from exercises.faults import Fault


def category_faults(document: Document, spec: CourseSpec) -> Iterator[Fault]:
    known = spec.grading.categories
    for index, rules in enumerate(spec.assignments):
        if rules.category and not spec.category_of(rules):
            message = f"`grading.categories` has no `{rules.category}`.{suggestion(rules.category, known)}"
            yield document.fault(["assignments", index, "category"], message)
        elif known and not spec.category_of(rules):
            yield document.fault(
                ["assignments", index],
                f"`{rules.slug}` needs a `category`, as `grading.categories` has no `{rules.kind}`. "
                f"It has {', '.join(known)}.",
            )
