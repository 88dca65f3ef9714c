"""Keeping competitions in step with their course's files."""

from django.utils import timezone

from courses.competitions.baselines import order_baselines
from courses.competitions.names import pseudonym
from courses.competitions.scoring import WAITING, rescore, score_alike
from courses.competitions.teams import rules_of
from courses.marks import summary
from courses.models import Assignment, Attempt, Course, Item
from courses.models.competitions import Contest
from courses.policy.kinds import kind_of
from courses.policy.outline import Outline, outline_of
from exercises.documents import Document
from exercises.faults import InvalidCourse
from exercises.models import Submission


def follow_publication(course: Course, was: Outline | None, document: Document) -> list[Item]:
    """Update the course's contests, with the course locked. Return the items that are now being rescored.

    A board must not mix two data sets, so a running competition is rescored at once. Once it is revealed its
    marks are out, and it is for a host to say that they change.
    """
    rescored = []
    for item in outline_of(course).contests.values():
        version, exact = item.exercise.version_id, rules_of(item).board == "exact"
        contest, is_new = Contest.objects.get_or_create(
            item=item, defaults={"version_id": version, "exact": exact}
        )
        if is_new:
            _adopt_homework(contest)
        former = was.assignments.get(item.assignment.slug) if was else None
        if former and (problem := _why_due_cannot_move(contest, former, item.assignment)):
            raise InvalidCourse(document.fault(["assignments", item.assignment.position, "due"], problem))
        if contest.revealed_at:
            continue
        if (
            (is_new and contest.teams.exists())
            or contest.exact != exact
            or not score_alike(contest.version_id, version)
        ):
            rescore(contest, version)
            rescored.append(item)
        Contest.objects.filter(pk=contest.pk).update(version=version, exact=exact)
        order_baselines(contest)
    return rescored


def _why_due_cannot_move(contest: Contest, former: Assignment, assignment: Assignment) -> str:
    """Return why this change of due date is refused, or "". A mistyped date must not close it for good."""
    if former.rules.due == assignment.rules.due:
        return ""
    has_passed = kind_of(assignment).deadline().has_closed(timezone.now())
    if contest.closed_at and not has_passed:
        return (
            f"“{assignment.title}” has closed for good, as its Host page shows, and no due date can "
            "reopen it. Put the date back. For another round, make a new competition."
        )
    if has_passed and not contest.closed_at and contest.teams.filter(of_staff=False, used__gt=0).exists():
        return (
            f"This due date has passed, so it would close “{assignment.title}” for good. "
            "Correct the date or, if you mean that, press “Close the competition” on its Host page."
        )
    return ""


def _adopt_homework(contest: Contest) -> None:
    """Turn work graded while the assignment was homework into entries, each student a team of one."""
    graded = Attempt.objects.filter(counts=True, spent=True).exclude(verdict="")
    contest.item.works.update(closed_at=None)
    summary.lock_holdouts(contest.item.works.all())
    for work in contest.item.works.filter(attempts__in=graded).select_related("member").distinct():
        team = contest.teams.create(name=pseudonym(contest.teams.all()), of_staff=work.member.is_staff)
        team.seats.create(member=work.member, work=work)
        for pk, version in graded.filter(work=work).values_list("pk", "submission__version"):
            team.entries.create(attempt_id=pk, lineage=[team.pk], sent_for_id=version, round=WAITING)
        Submission.objects.filter(attempt__team_entry__team=team).update(owner=team.owner)
