"""What must hold of a simulated term's groups."""

from typing import NamedTuple

from courses.models import Member, Work
from courses.models.competitions import Team
from courses.policy.student_state import StudentState

SUMMARY = ("used", "pending", "final", "provisional", "share", "late_days", "closed_at", "holdout_opened_at")


class Position(NamedTuple):
    """Where one student stands on one exercise."""

    group: int | None
    used: int
    mark: float
    is_closed: bool
    has_seen_holdout: bool
    may_earn: bool


def check_groups(term, seen):
    """Each group has one real work for each exercise, which an enrolled member holds and all share."""
    for team in Team.objects.filter(homework__retired=False):
        members = list(Member.objects.filter(seats__team=team))
        states = [StudentState(member) for member in members]
        assert len({state.deadline(team.homework) for state in states}) == 1
        assert not Team.objects.filter(homework=team.homework, seats__member__in=members).exclude(pk=team.pk)
        for item in team.homework.items.all():
            if not (works := Work.objects.filter(item=item, member__in=members)):
                continue
            assert [work.group_id for work in works] == [team.pk] * len(members)
            assert len(set(works.values_list(*SUMMARY))) == 1
            [real] = works.filter(is_copy=False)
            assert not works.filter(is_copy=True, attempts__isnull=False)
            assert not real.member.dropped or all(member.dropped for member in members)
            if len(members) > 1 and real.share:
                seen["shared marks"] += 1
    assert not Work.objects.filter(is_copy=True, group=None)
    for student in term.students:
        state = StudentState(Member.objects.get(pk=student.member.pk))
        assert state.late_days_spent.total() <= term.settings["late_days"]


def positions(term):
    found = {}
    for student in term.students:
        state = StudentState(Member.objects.get(pk=student.member.pk))
        for key, item in state.outline.items.items():
            work = state.works.get(key) or Work()
            found[student, key] = Position(
                work.group_id,
                work.used,
                state.points(item).earned or 0,
                bool(work.closed_at),
                bool(work.holdout_opened_at),
                state.may_earn(item, work),
            )
    return found


def check_move(before, after, seen):
    """A move gives no attempt back, lowers no mark, and shows no holdout that could still be used."""
    for key, old in before.items():
        new = after[key]
        assert new.used >= old.used and new.is_closed >= old.is_closed
        assert new.has_seen_holdout >= old.has_seen_holdout and not (new.has_seen_holdout and new.may_earn)
        # A holdout that opens replaces the provisional mark, for better or worse.
        assert new.mark >= old.mark or new.has_seen_holdout > old.has_seen_holdout
        if new.group != old.group and new.used:
            seen["moves with work"] += 1
