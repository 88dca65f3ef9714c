"""Rescoring a competition whose marks are out. New scores wait beside the old until a host applies them."""

from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from courses.competitions.baselines import order_baselines
from courses.competitions.scoring import entry_marks, place_on_ladder, result_on, score_on
from courses.marks.locks import lock_contest
from courses.marks.record import on_record
from courses.marks.teams import update_team
from courses.models import Attempt, Item, Member, User
from courses.models.competitions import Contest, NewScore, Team, TeamEntry
from courses.models.gradebook import Change
from exercises import queue
from exercises.models import Job, Submission
from exercises.submissions import Refused, grading_context
from grader.sandbox import Sandbox

TASK = "new-score"
_ATTEMPT = ("verdict", "spent", "provisional", "share", "mistakes", "measures")
_ENTRY = ("public", "private", "step", "released")


class Progress(NamedTuple):
    done: int
    left: int
    is_running: bool


def begin(item: Item) -> None:
    """Have workers score every entry by the exercise as it now is. No mark or board moves."""
    with transaction.atomic():
        for team in Team.objects.filter(pk__in=_unscored(item.pk, item.exercise.version_id).values("team")):
            _enqueue(team)


def progress(item: Item) -> Progress:
    version = item.exercise.version_id
    owners = [team.owner for team in Team.objects.filter(contest=item.pk).only("pk")]
    return Progress(
        NewScore.objects.filter(entry__team__contest=item.pk, version=version).count(),
        _unscored(item.pk, version).count(),
        not set(Job.objects.filter(task=TASK).values_list("owner", flat=True)).isdisjoint(owners),
    )


def apply(item: Item, by: User) -> list[Change]:
    """Put all the new scores in place of the old at once, and return the entries written in the record."""
    with transaction.atomic():
        contest = lock_contest(item.pk)
        version = contest.item.exercise.version_id
        if _unscored(item.pk, version).exists():
            raise Refused("The new scores are not all worked out. Go back to the Host page.", 409)
        entrants = Member.objects.filter(pk__in=item.works.filter(used__gt=0).values("member"))
        with on_record(
            item.assignment.course, entrants, item.assignment, "The competition was rescored", by
        ) as record:
            contest.version_id, contest.round = version, contest.round + 1
            contest.save(update_fields=["version", "round"])
            scores = NewScore.objects.filter(entry__team__contest=contest)
            _copy(
                scores,
                Submission,
                ("version", "outcome", "verdict", "predictions"),
                finished_at=timezone.now(),
            )
            _copy(scores, Attempt, _ATTEMPT)
            _copy(scores, TeamEntry, _ENTRY)
            TeamEntry.objects.filter(team__contest=contest).exclude(round=None).update(round=contest.round)
            scores.delete()
            update_team(contest, *contest.teams.all())
        order_baselines(contest)
    return record.changes


def _copy(scores: QuerySet[NewScore], model: Any, names: tuple[str, ...], **more: object) -> None:
    """Copy columns in one statement, since a host's request waits for thousands of entries."""
    own = NewScore.objects.filter(pk=OuterRef("pk"))
    columns = {name: Subquery(own.values(name)) for name in names}
    model.objects.filter(pk__in=scores.values("pk")).update(**columns, **more)


def _unscored(contest: int, version: str) -> QuerySet[TeamEntry]:
    judged = TeamEntry.objects.filter(team__contest=contest).exclude(round=None)
    # Practice that came after the change already has its new score.
    current = judged.filter(attempt__counts=False, attempt__submission__version=version, new_score=None)
    return judged.exclude(new_score__version=version).exclude(pk__in=current.values("pk"))


def _enqueue(team: Team) -> None:
    queue.enqueue(TASK, team.pk, team.owner, Job.Priority.BACKGROUND)


def score_next(job: Job, sandbox: Sandbox) -> queue.Commit:
    """Score the team's next entry. They go in the order in which they came, as the Ladder needs."""
    if not (team := Team.objects.select_related("contest__item__exercise").filter(pk=job.subject).first()):
        return queue.nothing
    version = team.competition.item.exercise.version_id
    waiting = _unscored(team.competition.pk, version).filter(team=team)
    if not (entry := waiting.select_related("attempt__submission").order_by("pk").first()):
        return queue.nothing
    result = result_on(entry, version, sandbox)
    contest = Contest(version_id=version, exact=team.competition.exact)
    new = NewScore(
        entry=entry,
        version_id=version,
        outcome=result.model_dump_json(exclude_defaults=True),
        predictions=result.predictions,
        public=score_on("test", result, contest.metric_name),
        private=score_on("holdout", result, contest.metric_name),
    )
    if entry.attempt.counts and new.public:
        earlier = NewScore.objects.filter(entry__team=team, version=version, step__isnull=False)
        rivals = [
            each
            for each in earlier.select_related("entry").defer("outcome", "predictions")
            if each.entry.lineage[0] in entry.lineage
        ]
        new.step, new.released = place_on_ladder(
            contest, grading_context(sandbox, version), result, rivals, lambda best: bytes(best.predictions)
        )
    marks = entry_marks(result, released=new.released)
    for name in _ATTEMPT:
        setattr(new, name, marks[name])
    return partial(_store, team, new, waiting)


def _store(team: Team, new: NewScore, waiting: QuerySet[TeamEntry]) -> None:
    if waiting.filter(pk=new.pk).exists():
        new.save()
    _enqueue(team)
