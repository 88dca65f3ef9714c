"""Leaving a group whole when one of its members is erased from the site."""

from django.db.models import QuerySet

from courses.marks.groups import hand_over, holder_among
from courses.models import Member, User
from courses.models.competitions import Team
from courses.policy.groups import members_in, terms_of
from exercises.models import Job, Submission

NOBODY = "erased"


def leave_groups(user: User) -> None:
    """Give the person's groups their work and extension, without the name. Lock their courses first."""
    for member in user.memberships.all():
        for team in Team.objects.filter(seats__member=member, homework__isnull=False):
            if team.seats.count() == 1:
                team.delete()
                continue
            heir = holder_among(team.pk, without=member.pk)
            for work in team.works.filter(member=member, is_copy=False).defer("draft"):
                hand_over(work, heir)
            _leave_with_extension(team, member)
    sent = Submission.objects.filter(owner=user.owner, attempt__isnull=False)
    _disown(sent.exclude(attempt__work__member__user=user))


def _leave_with_extension(team: Team, member: Member) -> None:
    before = terms_of(team)
    team.seats.filter(member=member).delete()
    after = terms_of(team)
    if (before.due, before.window_from) != (after.due, after.window_from):
        terms = {"due": before.due, "window_from": before.window_from, "after_opening": False}
        assert team.homework is not None
        for other in members_in(team):
            other.extensions.create(assignment=team.homework, reason="The group's extension", **terms)


def _disown(submissions: QuerySet[Submission]) -> None:
    keys = list(submissions.values_list("pk", flat=True))
    Job.objects.filter(task__in=("grade", "rerun"), subject__in=list(map(str, keys))).update(owner=NOBODY)
    Submission.objects.filter(pk__in=keys).update(owner=NOBODY)
