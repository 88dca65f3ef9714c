"""The `grading` key of course.yaml."""

from pydantic import Field

from grader.schema import Schema


class Category(Schema):
    weight: float = Field(ge=0)
    drop_lowest: int = Field(0, ge=0)


class Grading(Schema):
    categories: dict[str, Category] = {}
    """With none, the total is points earned over points possible."""
    letters: dict[str, float] = {}
    """Each letter, with the lowest percentage that earns it."""
