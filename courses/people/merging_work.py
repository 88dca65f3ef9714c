"""Making one student's work of that which two accounts did in one course."""

from typing import Any

from courses.exams.sittings import put_away
from courses.groups.copies import pool
from courses.marks.teams import rerank
from courses.models import Assignment, Member, Sitting, Work
from courses.models.competitions import Seat
from courses.people.references import move_references
from courses.policy.groups import group_of
from courses.policy.student_state import StudentState
from exercises.submissions import Refused

# Each has an `exercise` or a `path`, and its `draft`.
Drafts = list[dict[str, Any]]


def combine_work(kept: Member, ended: Member) -> Drafts:
    """Leave at most one sitting of each exam and one work on each item between them.

    Return the drafts for which that leaves no room. Call this with both members locked.
    """
    states = [StudentState(kept), StudentState(ended)]
    for exam in states[0].sittings.keys() & states[1].sittings.keys():
        _keep_better_sitting(states, Assignment.objects.get(pk=exam))
    drafts: Drafts = []
    for homework in Assignment.objects.filter(teams__seats__member__in=[kept, ended]).distinct():
        drafts += _leave_one_in_a_group(homework, kept, ended)
    for item in kept.works.filter(item__in=ended.works.values("item")).values_list("item", flat=True):
        both = Work.objects.filter(member__in=[kept, ended], item=item)
        drafts += _combine(*sorted(both, key=_precedence, reverse=True))
    return drafts


def _keep_better_sitting(states: list[StudentState], exam: Assignment) -> None:
    """Put away the sitting that earned less, as a resit does. Staff can still read it."""
    if not all(each.sittings[exam.pk].handed_in_at for each in states):
        raise Refused(f"Both accounts have begun “{exam.title}”. Merge them once it is handed in.", 409)
    worse, better = (each.sittings[exam.pk] for each in sorted(states, key=lambda s: _earned(s, exam)))
    if worse.marks_released_at and not better.marks_released_at:
        Sitting.objects.filter(pk=better.pk).update(marks_released_at=worse.marks_released_at)
    put_away(worse)


def _earned(state: StudentState, exam: Assignment) -> float:
    works = Work.objects.filter(member=state.member, item__assignment=exam)
    return sum((share or 0) * points for share, points in works.values_list("share", "exercise__points"))


def _leave_one_in_a_group(homework: Assignment, *members: Member) -> Drafts:
    """Clear the way for the account that is in a group. The other's attempts would be the whole group's."""
    for member in members:
        if (group := group_of(member, homework)) and group.seats.count() == 1:
            group.delete()
    outside = [member for member in members if not group_of(member, homework)]
    if len(outside) == len(members):
        return []
    works = Work.objects.filter(member__in=outside, item__assignment=homework)
    if not outside or works.exclude(attempts=None, closed_at=None).exists():
        raise Refused(
            f"Both accounts have a group or work in “{homework.title}”. "
            "Its staff must first take them out of any group, and can put them back afterwards.",
            409,
        )
    drafts = [_unsent(work) for work in works.exclude(draft={})]
    works.delete()
    return drafts


def _unsent(work: Work) -> dict[str, Any]:
    return {"exercise": work.exercise.slug, "draft": work.draft}


def _precedence(work: Work) -> tuple[Any, ...]:
    """Return a key that is greatest for the work to keep. It reads no score from a locked holdout."""
    is_open = work.holdout_opened_at is not None
    mark = work.share if is_open else work.provisional
    return bool(_shared_seat(work)), is_open, mark is not None, mark or 0, work.used, bool(work.draft)


def _shared_seat(work: Work) -> Seat | None:
    """Return the work's place in a team that has entries or other people."""
    seat = Seat.objects.filter(work=work).first()
    return seat if seat and (seat.team.entries.exists() or seat.team.seats.count() > 1) else None


def _combine(kept: Work, other: Work) -> Drafts:
    """Move the other's attempts to the kept work, where the best of all counts, and delete it."""
    assert kept.item is not None
    if _shared_seat(other):
        title = kept.item.assignment.title
        raise Refused(f"Both accounts have entered “{title}”, and a person can be in only one team.", 409)
    for seat in Seat.objects.filter(work=other).select_related("team__contest"):
        seat.team.delete()
        rerank(seat.team.competition)
    drafts = []
    if other.draft and not kept.draft and other.variant_id == kept.variant_id:
        kept.draft = other.draft
    elif other.draft and other.draft != kept.draft:
        drafts.append(_unsent(other))
    # Having seen a key or a holdout through either account ends the work.
    kept.closed_at = kept.closed_at or other.closed_at
    if kept.holdout_opened_at and kept.exercise.kind == "model":
        kept.frozen = kept.final_id
    kept.save()
    if other.attempts.exists():
        pool(kept, other)
    move_references(other, kept)
    other.delete()
    return drafts
