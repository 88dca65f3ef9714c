"""Loading many students' states in a few queries."""

from collections import defaultdict, namedtuple
from collections.abc import Collection, Iterator
from functools import cache, lru_cache, partial
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import QuerySet

from courses.models import Course, Extension, Item, Member, Override, Sitting, Work
from courses.models.people import enrolled
from courses.policy.course_state import CourseState
from courses.policy.groups import GroupTerms, group_terms
from courses.policy.student_state import StudentState

# What marks depend on. A model instance costs twenty times as much to make as one of these.
WorkRow = namedtuple(
    "WorkRow",
    "member_id item_id closed_at used pending unmarked final_id late_days factor provisional share "
    "holdout_opened_at unmarked_share",
)
_as_work_row: Any = partial(tuple.__new__, WorkRow)


class LoadedRows(NamedTuple):
    """`StudentRows` whose rows are tuples, with only the fields that marks and deadlines depend on."""

    works: dict[int | None, Any]
    sittings: dict[int, Any]
    extensions: dict[int, Any]
    overrides: dict[int, Any]
    groups: dict[int, GroupTerms]


def students_of(course: Course, *, dropped: bool = False) -> QuerySet[Member]:
    """Return the enrolled students and, if asked, the dropped ones. Never staff or guests."""
    members = Member.objects.filter(course=course)
    return members.filter(role=Member.Role.STUDENT, guest=False) if dropped else members.filter(enrolled())


def only(member: Member) -> QuerySet[Member]:
    return Member.objects.filter(pk=member.pk)


def with_users(members: QuerySet[Member]) -> list[Member]:
    return list(members.select_related("user").defer("user__last_login", "user__date_joined"))


def student_states(course_state: CourseState, members: QuerySet[Member]) -> Iterator[StudentState]:
    return states_of(course_state, with_users(members))


def with_all_marks(state: StudentState) -> StudentState:
    """Return the same student's state, loaded the quick way for a page that reads all their marks."""
    return next(states_of(state.course_state, [state.member]))


def states_of(
    course_state: CourseState, members: list[Member], items: Collection[Item] | None = None
) -> Iterator[StudentState]:
    """Yield each member's state in order of id, one at a time so that their rows need not pile up.

    With `items`, each knows all its deadlines, but of its marks only those on these items.
    """
    if not (keys := [member.pk for member in members]):
        return
    overrides = _newest(Override, keys, "points", "excused")
    sittings = _newest(
        Sitting, keys, "started_at", "ends_at", "handed_in_at", "earlier_mark", "marks_released_at"
    )
    extensions = _newest(Extension, keys, "due", "minutes", "window_from", "resit", "granted_at")
    terms = group_terms(keys) if course_state.outline.grouped else {}
    groups = groupby(
        _work_rows(keys) if items is None else _work_rows_on(course_state, keys, items), itemgetter(0)
    )
    key, rows = next(groups, (None, ()))
    for member in sorted(members, key=attrgetter("pk")):
        while key is not None and key < member.pk:
            key, rows = next(groups, (None, ()))
        member.course = course_state.course
        works = {row[1]: _as_work_row(row) for row in rows} if key == member.pk else {}
        loaded = LoadedRows(
            works, sittings[member.pk], extensions[member.pk], overrides[member.pk], terms.get(member.pk, {})
        )
        yield StudentState(member, course_state=course_state, rows=loaded)


def _newest(model: Any, keys: list[int], *fields: str) -> dict[int, dict[int, Any]]:
    found: dict[int, dict[int, Any]] = defaultdict(dict)
    for row in _rows_of(model, fields).filter(member__in=keys):
        found[row.member_id][row.assignment_id] = row
    return found


def _work_rows(keys: list[int]) -> list[tuple[Any, ...]]:
    # Straight from the cursor, as Django's pass over every row would double the time.
    with connection.cursor() as cursor:
        cursor.execute(_works_query(len(keys)), keys)
        return cursor.fetchall()


def _work_rows_on(
    course_state: CourseState, keys: list[int], items: Collection[Item]
) -> list[tuple[Any, ...]]:
    # Late days spent anywhere shorten the other deadlines. Asked for apart, each kind has an index.
    late = Work.objects.filter(item__in=list(course_state.outline.items), late_days__gt=0)
    kinds = [late, Work.objects.filter(item__in=items)]
    if len(keys) == 1:
        kinds = [works.filter(member=keys[0]) for works in kinds]
    return sorted((row for works in kinds for row in works.values_list(*WorkRow._fields)), key=itemgetter(0))


# For one student, building these queries takes longer than running them.


@cache
def _rows_of(model: Any, fields: tuple[str, ...]) -> QuerySet[Any]:
    return model.objects.order_by("pk").values_list("member_id", "assignment_id", *fields, named=True)


@lru_cache(maxsize=16)
def _works_query(members: int) -> str:
    works = Work.objects.filter(member__in=range(1, members + 1), item__isnull=False).order_by("member_id")
    return works.values_list(*WorkRow._fields).query.sql_with_params()[0]
