"""The only writer of a work's summary: its counts, its final attempt, its marks and its holdout's state.

Pages and the gradebook read the summary and never the attempts. Call these with the members locked or, for
a team, its contest.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, F, OuterRef, Q, QuerySet, Subquery

from courses.marks.hand_summary import answers_by_work, with_hand_marks
from courses.models import Attempt, Member, Work
from courses.models.competitions import Team, TeamEntry
from courses.policy.groups import members_in, whole_groups
from grader.results import CRASHED

# True of an attempt at a notebook whose hidden results are out, so that its mark can choose the final.
_NOTEBOOK_IS_OPEN = ExpressionWrapper(
    Q(work__exercise__kind="notebook")
    & (Q(work__exercise__withholds_results=False) | Q(work__holdout_opened_at__isnull=False)),
    BooleanField(),
)
# The fields of a work that a teammate's copy does not repeat.
_NOT_SHARED = {"id", "member_id", "is_copy", "variant_id", "pick_id", "frozen", "draft"}


class Scored(NamedTuple):
    """The fields of an attempt that decide its work's mark."""

    pk: int
    verdict: str
    provisional: float | None
    share: float | None
    factor: float
    late_days: int


def choose_final(attempts: list[Scored], pick: int | None, *, by_mark: bool = False) -> dict[str, Any]:
    """Return the marks of the student's pick or, with none, of the best provisional score after penalties.

    With `by_mark`, the attempt that earns most is final, whatever the pick and the provisional scores.
    A tie goes to the attempt with the least penalty, and then the latest. Code that spent an attempt and
    failed is never final, but earns zero.
    """
    final: Any = max(
        (attempt for attempt in attempts if attempt.provisional is not None),
        key=lambda each: (
            each.pk == pick and not by_mark,
            round(((each.share if by_mark else each.provisional) or 0) * each.factor, 9),
            each.factor,
            each.pk,
        ),
        default=None,
    )
    otherwise = 0 if any(attempt.verdict in (*CRASHED, "invalid") for attempt in attempts) else None

    return {
        "final_id": final and final.pk,
        "factor": final.factor if final else 1,
        "provisional": final.provisional * final.factor if final else otherwise,
        "share": (final.share or 0) * final.factor if final else otherwise,
    }


def update_summary(*works: Work, shows_finals: bool = True) -> None:
    """Work out each work's summary from its attempts, and save it.

    Where the holdout is open, a new final shows its score too. If the holdout may be about to lock again,
    pass `shows_finals=False` and call `show_open_finals` afterwards.
    """
    works = tuple(work for work in works if not work.is_copy)
    counted = Attempt.objects.filter(work__in=works, counts=True, spent=True)
    by_work, by_mark = defaultdict(list), {}
    for key, results_are_out, *fields in counted.values_list("work", _NOTEBOOK_IS_OPEN, *Scored._fields):
        by_work[key].append(Scored(*fields))
        by_mark[key] = results_are_out
    answers = answers_by_work(works)
    for work in works:
        attempts = sorted(by_work[work.pk])
        pick, is_open = work.frozen or work.pick_id, by_mark.get(work.pk, False)
        automatic = choose_final(attempts, pick, by_mark=is_open)
        summary = with_hand_marks(automatic, answers[work.pk]) | {
            "used": len(attempts),
            # Only in an exam is an attempt spent by a fault of ours, and it waits to be graded again.
            "pending": sum(attempt.verdict in ("", "platform_error") for attempt in attempts),
            "late_days": max((attempt.late_days for attempt in attempts), default=0),
        }
        if work.zeroed and summary["final_id"]:
            summary |= {"provisional": 0.0, "share": 0.0}
        changed = [name for name, value in summary.items() if getattr(work, name) != value]
        for name in changed:
            setattr(work, name, summary[name])
        work.save(update_fields=changed)
        share_with_group(work)
    _keep_visible(work.final_id for work in works if shows_finals and work.holdout_opened_at)


def share_with_group(work: Work) -> None:
    """Give each other member of the work's group, if it has one, a copy of its summary as that is stored."""
    if not work.group_id:
        return
    names = [field.attname for field in Work._meta.concrete_fields if field.attname not in _NOT_SHARED]
    shared = Work.objects.values(*names).get(pk=work.pk)
    rows = Work.objects.filter(group=work.group_id, item=work.item_id)
    rows.filter(is_copy=True).update(**shared)
    without = members_in(work.group_id).exclude(pk__in=rows.values("member"))
    Work.objects.bulk_create(Work(member=member, is_copy=True, **shared) for member in without)


def close_works(works: QuerySet[Work], now: datetime | None) -> None:
    """End credit on these works for all who share them or, with no time, allow it again."""
    whole_groups(works.filter(closed_at__isnull=now is not None)).update(closed_at=now)


def note_submission(work: Work, now: datetime, *, counts: bool) -> None:
    """Count a submission that has yet to be graded, without reading the other attempts."""
    work.used, work.pending, work.active_at = work.used + counts, work.pending + counts, now
    work.save(update_fields=["used", "pending", "active_at"])
    share_with_group(work)


def set_aside(works: QuerySet[Work]) -> None:
    """Take a replaced sitting's works out of their exam, so that they count for nothing."""
    Attempt.objects.filter(work__in=works).update(counts=False)
    works.update(item=None, final=None, provisional=None, share=None, unmarked=False)


def copy_from_team(team: Team, marks: dict[str, Any]) -> None:
    Work.objects.filter(seat__team=team).update(used=team.used, pending=team.pending, **marks)


def use_better_finals(works: QuerySet[Work]) -> None:
    """Point each entrant's work at the team's final that earns more, now that the holdout is open."""
    finals = TeamEntry.objects.filter(team__seats__work=OuterRef("pk"), final=True)
    ranks_the_team = Q(pk=F("team__private_entry"))
    better = finals.alias(ranks=ranks_the_team).order_by(F("attempt__share").desc(nulls_last=True), "-ranks")
    works.update(final=Subquery(better.values("pk")[:1]))


def open_holdouts(works: QuerySet[Work], now: datetime) -> None:
    works.update(holdout_opened_at=now)
    _update_notebooks(works)
    _keep_visible(works.values_list("final", flat=True))


def show_open_finals(members: QuerySet[Member]) -> None:
    works = Work.objects.filter(member__in=members, holdout_opened_at__isnull=False, final__opened=False)
    _keep_visible(works.values_list("final", flat=True))


def freeze_open_finals(works: Iterable[Work]) -> None:
    """Keep each final whose holdout is open as the final, whatever a regrade does to the scores."""
    opened = [work for work in works if work.holdout_opened_at]
    for work in opened:
        work.frozen = work.final_id
    Work.objects.filter(pk__in=[work.pk for work in opened]).update(frozen=F("final"))


def lock_holdouts(works: QuerySet[Work]) -> None:
    """Lock the holdout for new work. A result that has been seen stays visible."""
    works = whole_groups(works)
    works.update(holdout_opened_at=None, frozen=None)
    _update_notebooks(works)


def _update_notebooks(works: QuerySet[Work]) -> None:
    """Choose each notebook's final again, now that its hidden results have been shown or withheld."""
    update_summary(*works.filter(exercise__kind="notebook", used__gt=1).defer("draft"), shows_finals=False)


def _keep_visible(attempts: Iterable[int | None]) -> None:
    Attempt.objects.filter(pk__in=[pk for pk in attempts if pk], opened=False).update(opened=True)
