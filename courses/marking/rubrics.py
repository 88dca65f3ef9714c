"""A question's rubric, the mark that its ticks give, and changing it."""

import json

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from courses.marks.hand_marks import save_marks
from courses.marks.locks import lock_course
from courses.models import Member
from courses.models.gradebook import Change
from courses.models.marking import Answer, Rubric, RubricItem
from courses.policy.hand_marks import signed
from courses.policy.questions import Question, digest_of
from courses.policy.sections import is_limited, on_visible_work, visible_members
from exercises.definitions import MOST_RUBRIC_ITEMS
from exercises.submissions import Refused
from grader.results import SLACK


def rubric_of(question: Question) -> Rubric:
    """Return the question's rubric. Until marking begins, it follows the exercise's file unsaved."""
    if stored := Rubric.objects.filter(item=question.item, question=question.name).first():
        return stored
    # An item that names no question is for all that are marked by hand.
    names = {question.name} if question.automatic else {question.name, ""}
    written = (each for each in question.item.exercise.definition.header.rubric if each.question in names)
    items = [RubricItem(id=key, text=each.text, points=each.points) for key, each in enumerate(written, 1)]
    return Rubric(item=question.item, question=question.name, items=items, from_zero=_gives_points(items))


def _gives_points(items: list[RubricItem]) -> bool:
    return next((item["points"] > 0 for item in items if item["points"]), False)


def as_yaml(question: Question, rubric: Rubric) -> str:
    """Return the rubric as an exercise's file would give it."""
    items = rubric.items
    if _gives_points(items) != rubric.from_zero:
        # In a file, the first item with points says where a mark starts.
        items = sorted(items, key=lambda item: (item["points"] > 0) != rubric.from_zero)
    named = {"question": question.name} if question.name else {}
    entries = (named | {"text": item["text"], "points": item["points"]} for item in items)
    return "rubric:" + "".join(f"\n  - {json.dumps(entry, ensure_ascii=False)}" for entry in entries)


def fingerprints(rubric: Rubric) -> dict[int, str]:
    """Return by id what stands for each item as it now is, so that a form can tell when one has changed."""
    return {item["id"]: digest_of(item, rubric.from_zero)[:10] for item in rubric.items}


def starting_points(question: Question, rubric: Rubric, answer: Answer) -> float:
    if question.automatic:
        return answer.automatic_share * question.points
    return 0 if rubric.from_zero else question.points


def ticked_total(question: Question, rubric: Rubric, answer: Answer) -> float:
    total = starting_points(question, rubric, answer) + sum(tick["points"] for tick in answer.ticks)
    return _within(question, total)


def _within(question: Question, points: float) -> float:
    return min(max(points, 0), question.points)


def answers_with_ticks(question: Question) -> list[Answer]:
    """Return every answer that uses the rubric, a dropped student's too."""
    answers = Answer.objects.filter(work__item=question.item, question=question.name, share__isnull=False)
    return [answer for answer in answers.filter(automatic=question.automatic).order_by("pk") if answer.ticks]


def add_item(staff: Member, question: Question, text: str, points: float) -> RubricItem:
    """Add an item, or return the one that says and costs the same."""
    with transaction.atomic():
        lock_course(staff.course_id)
        rubric = rubric_of(question)
        for item in rubric.items:
            if (item["text"], item["points"]) == (text, points):
                return item
        if len(rubric.items) >= MOST_RUBRIC_ITEMS:
            raise Refused(f"A rubric can have at most {MOST_RUBRIC_ITEMS} items.", 409)
        new = RubricItem(
            id=max((item["id"] for item in rubric.items), default=0) + 1, text=text, points=points
        )
        if not (any(item["points"] for item in rubric.items) or answers_with_ticks(question)):
            rubric.from_zero = _gives_points([new])
        rubric.items = [*rubric.items, new]
        rubric.save()
    return new


def edit(
    staff: Member,
    question: Question,
    shown: set[str],
    edits: dict[int, RubricItem | None],
    *,
    from_zero: bool,
) -> list[Change]:
    """Change items, removing those given as None, and reprice every mark that this affects.

    `shown` holds the fingerprints of the items as the editor saw them.
    """
    with transaction.atomic():
        lock_course(staff.course_id)
        rubric = rubric_of(question)
        if not all(fingerprints(rubric).get(key) in shown for key in edits):
            raise Refused(
                "Someone has just changed this rubric, so nothing was saved. Look at it again.", 409
            )
        old = {item["id"]: item for item in rubric.items}
        items = {key: new for key, item in old.items() if (new := edits.get(key, item))}
        said = [_difference(item, items.get(key)) for key, item in old.items() if item != items.get(key)]
        if turned := from_zero != rubric.from_zero:
            said.append(f"marks now start from {'zero' if from_zero else 'full marks'}")
        rubric.items, rubric.from_zero = list(items.values()), from_zero
        rubric.save()
        before = {}
        for answer in answers_with_ticks(question):
            ticks = [items[tick["id"]] for tick in answer.ticks if tick["id"] in items]
            if turned or ticks != answer.ticks:
                before[answer] = answer.share
                _reprice(question, rubric, answer, ticks, turned=turned)
        _require_visible(staff, list(before))
        # A student is not told of items that were not ticked for them.
        what = f"The rubric of “{question.title}” was changed"
        return save_marks(staff, question, before, what + (f": {said[0]}" if len(said) == 1 else ""))


def _reprice(
    question: Question, rubric: Rubric, answer: Answer, ticks: list[RubricItem], *, turned: bool
) -> None:
    is_reworded = [tick["points"] for tick in ticks] == [tick["points"] for tick in answer.ticks]
    answer.ticks, answer.marked_at = ticks, timezone.now()
    if turned or not is_reworded:
        share = question.share_of(_within(question, ticked_total(question, rubric, answer) + answer.offset))
        answer.share = share if abs(share - (answer.share or 0)) > SLACK else answer.share


def _difference(old: RubricItem, new: RubricItem | None) -> str:
    if new is None:
        return f"“{old['text']}” was removed"
    if new["points"] == old["points"]:
        return f"“{old['text']}” now reads “{new['text']}”"
    return f"“{new['text']}” went from {signed(old['points'])} to {signed(new['points'])}"


def _require_visible(staff: Member, answers: list[Answer]) -> None:
    changed = Answer.objects.filter(pk__in=[answer.pk for answer in answers])
    if (
        is_limited(staff)
        and changed.exclude(on_visible_work(staff) | Q(work__member__in=visible_members(staff))).exists()
    ):
        raise Refused("That would change marks in other sections, so an instructor has to do it.")
