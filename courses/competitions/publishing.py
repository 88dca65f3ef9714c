"""Keeping competitions in step with their course's files."""

from courses.competitions.baselines import order_baselines
from courses.competitions.judging import rescore, score_alike
from courses.competitions.teams import rules_of
from courses.models import Course, Item
from courses.models.competitions import Contest


def follow_publication(course: Course) -> None:
    """Call this in the publication's transaction.

    A board must not mix two data sets, so a running competition is rescored at once. Once it is revealed its
    marks are out, and it is for a host to say that they change.
    """
    items = Item.objects.filter(assignment__course=course, assignment__kind="competition", retired=False)
    for item in items.select_related("assignment", "exercise"):
        version, exact = item.exercise.version_id, rules_of(item).board == "exact"
        contests = Contest.objects.select_for_update()
        contest, _ = contests.get_or_create(item=item, defaults={"version_id": version, "exact": exact})
        if contest.revealed_at:
            continue
        if contest.exact != exact or not score_alike(contest.version_id, version):
            rescore(contest, version)
        contests.filter(pk=contest.pk).update(version=version, exact=exact)
        order_baselines(contest)
