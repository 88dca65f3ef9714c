"""The tables of `courses.competitions`. A score is stored as its value and the two ends of its interval."""

import secrets

from django.db import models

from courses.models.content import Assignment, Item
from courses.models.people import Member
from courses.models.work import Attempt, Work
from exercises.models import Version, definition_of
from grader.marking.metrics import Metric


def new_invitation() -> str:
    return secrets.token_hex(8)


class Contest(models.Model):
    """A competition's state. Whatever changes its teams or entries locks this row first."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="contest")
    # What the boards are scored by. `round` goes up with each rescoring.
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    exact = models.BooleanField()
    round = models.IntegerField(default=1)
    closed_at = models.DateTimeField(null=True)
    revealed_at = models.DateTimeField(null=True)
    # For each board, its size and the ranks at which its groups start.
    boards = models.JSONField(default=dict)
    # Each one's name, with its public and private score or why it has none.
    baselines = models.JSONField(default=list)
    flagged_at = models.DateTimeField(null=True)

    @property
    def owner(self) -> str:
        return f"contest:{self.pk}"

    @property
    def metric_name(self) -> str:
        return definition_of(self.version_id).spec.criteria[0].key

    @property
    def metric(self) -> Metric:
        return definition_of(self.version_id).spec.criteria[0].measure


class Team(models.Model):
    """People who share their work in a competition or, as a group, in homework. A group has no scores."""

    contest = models.ForeignKey(Contest, models.CASCADE, null=True, related_name="teams", db_index=False)
    homework = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="teams", db_index=False)
    name = models.CharField(max_length=40)
    # Then the team cannot change it back.
    named_by_host = models.BooleanField(default=False)
    invitation = models.CharField(max_length=16, unique=True, default=new_invitation)
    # The teams that have been merged into this one.
    absorbed = models.JSONField(default=list)
    # Staff can try a competition, unranked.
    of_staff = models.BooleanField(default=False)
    # The reason, if it is.
    disqualified = models.TextField(blank=True)

    # Derived from the entries by `update_team` alone, so that no board has to read them.
    # Every member was dropped from the course before the private board opened, so it is not ranked.
    withdrawn = models.BooleanField(default=False)
    used = models.IntegerField(default=0)
    pending = models.IntegerField(default=0)
    rescoring = models.BooleanField(default=False)
    public = models.JSONField(null=True)
    public_entry = models.BigIntegerField(null=True)
    # Lowest first, and empty for a team that is not on the board.
    public_order = models.FloatField(null=True)
    # These come from the holdout: they show, and order, nothing until the contest is revealed.
    private = models.JSONField(null=True)
    private_entry = models.BigIntegerField(null=True)
    private_order = models.FloatField(null=True)
    # Kept from the reveal on, to show who moved.
    public_rank = models.IntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["contest", "name"], name="one_team_a_name"),
            models.UniqueConstraint(fields=["homework", "name"], name="one_group_a_name"),
        ]
        indexes = [
            models.Index(fields=["contest", f"{board}_order", f"{board}_entry"], name=f"{board}_board")
            for board in ("public", "private")
        ]

    @property
    def competition(self) -> Contest:
        """The contest of a team that is not a group."""
        assert self.contest is not None
        return self.contest

    @property
    def owner(self) -> str:
        """The queue runs one owner's jobs singly and in order, which keeps the Ladder in order."""
        return f"team:{self.pk}"


class Seat(models.Model):
    """A person's place in a team."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="seats")
    # In a competition, their work on its one item. A group's works name it themselves.
    work = models.OneToOneField(Work, models.CASCADE, null=True, related_name="seat")
    team = models.ForeignKey(Team, models.CASCADE, related_name="seats")
    # They have chosen to have their own name on the board.
    shows_name = models.BooleanField(default=False)


class TeamEntry(models.Model):
    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="team_entry")
    team = models.ForeignKey(Team, models.CASCADE, related_name="entries")
    # The team that sent it, then those it had absorbed by then: the entries that it had to beat are theirs.
    lineage = models.JSONField()
    # The version whose rows a prediction file was made for.
    sent_for = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    # What its team wants to remember it by.
    note = models.CharField(max_length=200, blank=True)
    picked = models.BooleanField(default=False)
    final = models.BooleanField(default=False)

    # The contest's round when it was judged; an earlier one waits to be rescored. Empty if it cost nothing.
    round = models.IntegerField(null=True)
    # Its number on the Ladder, and whether its public score may be shown.
    step = models.IntegerField(null=True)
    released = models.BooleanField(default=False)
    public = models.JSONField(null=True)
    private = models.JSONField(null=True)

    def shows_public(self, revealed: bool) -> bool:
        return self.released or revealed

    def shows_private(self, revealed: bool) -> bool:
        return self.final and revealed


class NewScore(models.Model):
    """An entry's score on a changed exercise, until a host applies it. See `competitions.rescoring`."""

    entry = models.OneToOneField(TeamEntry, models.CASCADE, primary_key=True, related_name="new_score")
    # Each of the rest replaces the field of the same name in the submission, the attempt or the entry.
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    outcome = models.TextField()
    predictions = models.BinaryField(default=b"")
    verdict = models.CharField(max_length=20)
    spent = models.BooleanField()
    provisional = models.FloatField(null=True)
    share = models.FloatField(null=True)
    mistakes = models.TextField(blank=True)
    measures = models.JSONField(default=dict)
    step = models.IntegerField(null=True)
    released = models.BooleanField(default=False)
    public = models.JSONField(null=True)
    private = models.JSONField(null=True)
