"""The schema of course.yaml."""

import re
from datetime import date, datetime, time
from ipaddress import ip_network
from itertools import pairwise
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from courses.spec.grading import Grading, require_likely_year
from courses.spec.percentages import AS_SHARE, WEIGHTS_ON_ONE_SCALE
from exercises.definitions import Slug, Title
from grader.schema import Schema

_MOMENT = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T]+(\d\d?)(:.*))?")


def _moment(on_bare_dates: time) -> BeforeValidator:
    def read(value: Any) -> datetime:
        if isinstance(value, date):
            require_likely_year(value)
        if isinstance(value, datetime):
            return value
        # The year must come first, since 01/02/2027 is ambiguous.
        if not isinstance(value, str | date) or not (found := _MOMENT.fullmatch(str(value).strip())):
            raise ValueError(f"write a time as 2027-02-01 or 2027-02-01 23:59, got {str(value)!r}")
        day = require_likely_year(date(*map(int, found.group(1, 2, 3))))
        return datetime.combine(
            day, time.fromisoformat(found[4].zfill(2) + found[5]) if found[4] else on_bare_dates
        )

    return BeforeValidator(read)


Start = Annotated[datetime, _moment(time(0, 0))]
End = Annotated[datetime, _moment(time(23, 59))]


def in_zone(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


class Pool(Schema):
    """Each student gets `draw` of these questions."""

    pool: list[Slug] = Field(min_length=1)
    draw: int = Field(1, ge=1)

    @model_validator(mode="after")
    def _large_enough(self) -> Self:
        if self.draw > len(self.pool):
            raise ValueError(f"`draw` must be at most the pool's {len(self.pool)} questions, got {self.draw}")
        return self


Listed = Annotated[
    Annotated[Slug, Tag("one")] | Annotated[Pool, Tag("many")],
    Discriminator(lambda value: "many" if isinstance(value, dict | Pool) else "one"),
]
_Choice = Literal["after_due", "when_done", "never"]
AnswerTime = Annotated[
    Annotated[_Choice, Tag("named")] | Annotated[Start, Tag("dated")],
    Discriminator(lambda value: "dated" if str(value)[:1].isdigit() else "named"),
]


class Rules(Schema):
    """What every kind of assignment has."""

    slug: Slug
    title: Title
    description: str = ""
    opens: Start | None = None
    due: End | None = None
    """In the course's zone. A date alone means the end of that day."""
    exercises: list[Listed] = Field(min_length=1)
    show_answers: AnswerTime = "after_due"
    """When students see the right answers: `after_due` (once it has closed for everyone), `when_done` (as
    each finishes), `never`, or a time such as 2027-02-01 18:00."""
    regrade_days: int = Field(7, ge=0, le=365)
    """For how many days, once a question's mark is out, students can ask for a regrade. 0 allows none."""
    category: str = ""
    """A grading category from the course's settings. By default, the one named as the assignment's kind."""

    @property
    def pools(self) -> list[Pool]:
        return [entry if isinstance(entry, Pool) else Pool(pool=[entry]) for entry in self.exercises]

    @property
    def slugs(self) -> list[str]:
        """The slug of every exercise that it lists, alone or in a pool."""
        return [slug for pool in self.pools for slug in pool.pool]


class Quotas(Rules):
    attempts: int | None = Field(None, ge=1)
    """For each exercise. Unlimited by default."""
    submissions_per_day: int | None = Field(None, ge=1)


class LateStep(Schema):
    days: int = Field(ge=1, le=365)
    """Up to this many days late, after any late days."""
    penalty: Annotated[float, Field(ge=0, le=1), AS_SHARE]
    """The share of the marks that is lost: 0.1, or 10%."""


class Homework(Quotas):
    kind: Literal["homework"] = "homework"
    question_attempts: int | None = Field(None, ge=1)
    """For each question, in place of `attempts`. Without it, a question with options takes one answer, so
    that the right one cannot be found by elimination."""
    late: list[LateStep] = []
    """With none, work is refused after the due time and any late days."""
    late_days: int | None = Field(None, ge=0)
    """The most late days that can be spent here. By default, the whole budget."""
    team_size: int = Field(1, ge=1, le=50)
    """The most students in a group, which hands in once and gets one mark. With 1, everyone works alone."""
    students_form_groups: bool = True
    """Whether students can join and leave groups until the due time. Instructors can always set them."""

    @field_validator("late")
    @classmethod
    def _in_order(cls, steps: list[LateStep]) -> list[LateStep]:
        if any(first.days >= then.days or first.penalty > then.penalty for first, then in pairwise(steps)):
            raise ValueError("each step must have more `days` than the one before, and no smaller `penalty`")
        return steps


class Competition(Quotas):
    kind: Literal["competition"]
    attempts: int | None = Field(None, ge=1)
    """The most entries that a team can make in all. Unlimited by default."""
    submissions_per_day: int | None = Field(None, ge=1)
    """For each team. Unlimited by default."""
    team_size: int = Field(4, ge=1, le=50)
    """The most people in a team: 4 by default. With 1, everyone enters alone."""
    merge_deadline: End | None = None
    """When teams are fixed. By default, at the close."""
    board: Literal["ladder", "exact"] = "ladder"
    """Whether the public board moves only for a clear gain, or shows every exact score."""
    baselines: dict[Title, str] = Field({}, max_length=10)
    """Names on the board, each with a Python file in the exercise's folder."""
    public: bool = False
    """Whether anyone can see its task and its boards. The site's front page then lists it."""
    open_sign_up: bool = False
    """Whether anyone with an account can enter. They get nothing else of the course."""


def _network(text: str) -> str:
    try:
        ip_network(text := text.strip(), strict=False)
    except ValueError:
        raise ValueError(f"write an address or a network such as 192.0.2.0/24, got {text!r}") from None
    return text


class Exam(Rules):
    kind: Literal["exam"]
    show_answers: AnswerTime = "after_due"
    """When students see their papers with the right answers: `after_due` (once it has closed for everyone),
    `when_done` (as each hands in), `never`, or a time such as 2027-02-01 18:00, if nobody can still sit it.
    To give out only the marks, release them on the exam's published page."""
    minutes: int = Field(gt=0, le=7 * 24 * 60)
    """How long each student has, from when they start."""
    access_code: str = ""
    """If there is one, students must type it to start."""
    networks: list[Annotated[str, AfterValidator(_network)]] = Field([], max_length=200)
    """The exam room's addresses or networks, such as 192.0.2.0/24. With none, it can be sat from anywhere."""
    shuffle: bool = True
    """Whether each student gets the questions in an order of their own."""


class External(Rules):
    """Marks from elsewhere, such as a paper exam. Staff type them in or import them."""

    kind: Literal["external"]
    points: float = Field(gt=0, le=1_000_000)
    """What its marks are out of."""
    due: End | None = None
    """When it took place, or was due. Only for showing: a mark counts once it is entered."""
    opens: SkipJsonSchema[None] = None
    exercises: SkipJsonSchema[list[Listed]] = []
    show_answers: SkipJsonSchema[AnswerTime] = "after_due"

    @field_validator("opens", "exercises", "show_answers", mode="before")
    @classmethod
    def _left_out(cls, _: Any) -> None:
        raise ValueError("leave this out: an external assignment only holds marks")


AnyRules = Homework | Exam | Competition | External
AssignmentRules = Annotated[
    Annotated[Homework, Tag("homework")]
    | Annotated[Exam, Tag("exam")]
    | Annotated[Competition, Tag("competition")]
    | Annotated[External, Tag("external")],
    Discriminator(
        lambda value: (
            str(value.get("kind", "homework")) if isinstance(value, dict) else getattr(value, "kind", None)
        ),
        custom_error_type="kind",
        custom_error_message="`kind` must be homework, exam, competition or external",
    ),
]
RULES: TypeAdapter[AnyRules] = TypeAdapter(AssignmentRules)


class CourseSpec(Schema):
    slug: Slug
    title: Title
    description: str = ""
    timezone: ZoneInfo = ZoneInfo("UTC")
    lessons: list[Slug] = []
    """In order. Each is the file lessons/SLUG.md."""
    assignments: list[AssignmentRules] = []
    late_days: int = Field(0, ge=0, le=365)
    """Each student's budget of days by which homework can be late at no cost."""
    grading: Annotated[Grading, WEIGHTS_ON_ONE_SCALE] = Grading()
    practice: list[Slug] = []
    """Questions to offer for practice, beside those in lessons and the generated ones in homework."""

    def category_of(self, rules: AnyRules) -> str:
        """Return an assignment's category as `grading.categories` spells it, or "" if it is not there."""
        wanted, known = rules.category or rules.kind, self.grading.categories
        if wanted in known:
            return wanted
        return next((name for name in known if name.casefold() == wanted.casefold()), "")
