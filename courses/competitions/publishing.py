"""Keeping competitions in step with their course's files."""

from courses.competitions.baselines import order_baselines
from courses.competitions.judging import WAITING, rescore, score_alike
from courses.competitions.names import pseudonym
from courses.competitions.teams import rules_of
from courses.models import Attempt, Course, Item
from courses.models.competitions import Contest
from exercises.models import Submission


def follow_publication(course: Course) -> None:
    """Call this in the publication's transaction.

    A board must not mix two data sets, so a running competition is rescored at once. Once it is revealed its
    marks are out, and it is for a host to say that they change.
    """
    items = Item.objects.filter(assignment__course=course, assignment__kind="competition", retired=False)
    for item in items.select_related("assignment", "exercise"):
        version, exact = item.exercise.version_id, rules_of(item).board == "exact"
        contests = Contest.objects.select_for_update()
        contest, is_new = contests.get_or_create(item=item, defaults={"version_id": version, "exact": exact})
        if contest.revealed_at:
            continue
        if is_new:
            _adopt_homework(contest)
        if (
            (is_new and contest.teams.exists())
            or contest.exact != exact
            or not score_alike(contest.version_id, version)
        ):
            rescore(contest, version)
        contests.filter(pk=contest.pk).update(version=version, exact=exact)
        order_baselines(contest)


def _adopt_homework(contest: Contest) -> None:
    """What was graded while the assignment was homework becomes entries, each student's as a team of one."""
    graded = Attempt.objects.filter(counts=True, spent=True).exclude(verdict="")
    contest.item.works.update(closed_at=None)
    for work in contest.item.works.filter(attempts__in=graded).select_related("member").distinct():
        team = contest.teams.create(name=pseudonym(contest), of_staff=work.member.is_staff)
        team.seats.create(work=work)
        for pk, version in graded.filter(work=work).values_list("pk", "submission__version"):
            team.entries.create(attempt_id=pk, lineage=[team.pk], sent_for_id=version, round=WAITING)
        Submission.objects.filter(attempt__team_entry__team=team).update(owner=team.owner)
