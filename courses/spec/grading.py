"""The `grading` key of course.yaml."""

from datetime import date
from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from courses.spec.percentages import AS_PERCENT
from grader.schema import Schema


def require_likely_year(day: date) -> date:
    """Refuse a date so far off that adding late days or a time zone to it could leave the calendar."""
    if not 1900 <= day.year <= 9000:
        raise ValueError(
            f"the year must be between 1900 and 9000, got {day.year}. For no limit, leave it out"
        )
    return day


class Category(Schema):
    weight: Annotated[float, Field(ge=0), AS_PERCENT]
    """Only the ratios between weights matter. With 0, its marks are shown and count for nothing."""
    drop_lowest: int = Field(0, ge=0)


class Grading(Schema):
    categories: dict[str, Category] = {}
    """Those named `homework`, `exam` or `competition` collect the assignments of that kind. For another
    name, set each assignment's category. With none, the total is points earned over points possible."""
    letters: dict[str, Annotated[float, Field(ge=0, le=100), AS_PERCENT]] = {}
    """Each letter, with the lowest percentage that earns it."""
    ends: Annotated[date, AfterValidator(require_likely_year)] | None = None
    """After this day, work that has no due date and was not done counts as zero."""

    @field_validator("categories")
    @classmethod
    def _some_weight(cls, categories: dict[str, Category]) -> dict[str, Category]:
        if categories and not any(category.weight for category in categories.values()):
            raise ValueError("at least one needs a `weight` above 0")
        return categories

    @field_validator("letters")
    @classmethod
    def _best_first(cls, letters: dict[str, float]) -> dict[str, float]:
        if len(set(letters.values())) < len(letters):
            raise ValueError("two letters start at the same percentage")
        if 0 < max(letters.values(), default=0) <= 1:
            raise ValueError("write percentages, such as 90 for 0.9")
        return dict(sorted(letters.items(), key=lambda pair: -pair[1]))

    def letter(self, percent: float) -> str:
        return next((letter for letter, lowest in self.letters.items() if percent >= lowest), "")
