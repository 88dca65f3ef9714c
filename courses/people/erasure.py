"""Erasing a person: their account, every row that depends on it, and what they submitted.

No table is listed here. Django's own walk of the relations finds the rows, and records that only name the
person as their author, such as an extension that they granted, stay without the name.
"""

import re
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import CASCADE, Model, Q, QuerySet

from courses.competitions.names import pseudonym
from courses.groups.erasure import leave_groups
from courses.groups.moves import JOINED
from courses.identity.rows import name_words
from courses.marks.deadline_changes import changing_course, follow_deadlines
from courses.marks.locks import lock_contest
from courses.marks.teams import rerank, update_team
from courses.models import Attempt, Member, User, Work
from courses.models.competitions import Contest, Team
from courses.models.flags import Flag
from courses.models.gradebook import Change
from courses.people.administration import set_administrator
from courses.people.enrolment import changing_members
from courses.policy.groups import with_teammates
from exercises import storage
from exercises.models import Job, Submission
from exercises.renditions import delete_renditions

ERASED = "Its sender has been erased from the site, with their file. The team keeps the score."


def erase_person(user: User) -> None:
    with transaction.atomic(), ExitStack() as courses:
        for member in user.memberships.select_related("course").order_by("course"):
            courses.enter_context(changing_members(member.course))
            if teammates := with_teammates([member.pk]) - {member.pk}:
                courses.enter_context(_on_record_for_groups(member, teammates))
        set_administrator(user, False)
        _rename_groups(user)
        leave_groups(user)
        own = Submission.objects.filter(Q(owner=user.owner) | Q(attempt__work__member__user=user))
        files = [*own.exclude(file=None).values_list("file", flat=True), *delete_renditions(own)]
        teams = _leave_teams(user)
        sent = {*Submission.objects.filter(owner=user.owner).values_list("pk", flat=True)}
        sent.update(_submissions_under(User.objects.filter(pk=user.pk)))
        # A worker stores nothing for a job that has gone.
        Job.objects.filter(Q(owner=user.owner) | Q(task="grade", subject__in=list(map(str, sent)))).delete()
        Flag.objects.filter(attempts__in=sent).delete()
        Submission.objects.filter(pk__in=sent).only("pk").delete()
        _end_sessions(user)
        user.delete()
        for contest, team in teams:
            if team.seats.exists():
                update_team(contest, team)
            else:
                _disband(contest, team)
        storage.forget(files)


@contextmanager
def _on_record_for_groups(member: Member, teammates: set[int]) -> Iterator[None]:
    """Let the deadlines of the person's groups follow, as they may now have more late days."""
    others = Member.objects.filter(pk__in=teammates)
    with changing_course(member.course, others, None, "A member of the group was erased") as record:
        yield
        follow_deadlines(record.course, others, ())


def _submissions_under(rows: QuerySet, path: tuple[type[Model], ...] = ()) -> Iterator[int]:
    """Yield the submissions that these rows, or rows that cascade from them, point at.

    `exercises` has no reference to a person, so deleting one does not cascade to submissions.
    """
    for field in rows.model._meta.get_fields(include_hidden=True):
        if field.concrete and field.related_model is Submission and not field.many_to_many:
            yield from filter(None, rows.values_list(field.attname, flat=True))
        elif getattr(field, "on_delete", None) is CASCADE and field.related_model not in path:
            below = field.related_model._base_manager.filter(**{f"{field.field.name}__in": rows})
            yield from _submissions_under(below, (*path, rows.model))


def _leave_teams(user: User) -> list[tuple[Contest, Team]]:
    teams = []
    for work in Work.objects.filter(member__user=user, seat__isnull=False).order_by("item"):
        contest = lock_contest(work.item_id or 0)
        team = contest.teams.get(seats__work=work)
        if team.seats.count() > 1:
            _anonymise_entries(work)
            if _holds_name_of(user, team.name):
                team.name = pseudonym(contest.teams.all())
        teams.append((contest, team))
    return teams


def _rename_groups(user: User) -> None:
    for group in Team.objects.filter(seats__member__user=user, homework__isnull=False):
        if _holds_name_of(user, group.name):
            group.name = pseudonym(Team.objects.filter(homework=group.homework_id))
            group.save(update_fields=["name"])
    # Teammates' records keep the name that a group had when they joined it.
    joinings = Change.objects.filter(member__user=user, what__startswith=JOINED)
    for homework, what in joinings.values_list("assignment", "what"):
        if _holds_name_of(user, what.removeprefix(JOINED)):
            Change.objects.filter(assignment=homework, what=what).update(what="Joined a group")


def _holds_name_of(user: User, text: str) -> bool:
    """Return whether any word of their names or usernames is in the text, as in "Kira's" or "TeamKira"."""
    listed = [identity.get("name", "") for identity in user.memberships.values_list("identity", flat=True)]
    handles = [user.username, user.email, *user.aliases.values_list("pk", flat=True)]
    theirs = name_words(" ".join([user.name, *listed, *(handle.partition("@")[0] for handle in handles)]))
    words = name_words(re.sub("['’]s\\b", "", text))
    # Two Latin letters are inside too many words to mean anything.
    return any(
        own == word or (own in word and (len(own) > 2 or not own.isascii()))
        for own in theirs
        for word in words
    )


def _anonymise_entries(work: Work) -> None:
    """Move the graded entries to a placeholder account and remove their files.

    Their scores stay, because teammates' marks depend on them.
    """
    if not (graded := list(work.attempts.exclude(verdict="").values_list("pk", flat=True))):
        return
    nobody = User.objects.create(
        username=f"erased-{secrets.token_hex(8)}",
        name="Erased person",
        is_active=False,
        password=make_password(None),
    )
    member = Member.objects.create(course=work.member.course, user=nobody, dropped=True, guest=True)
    Attempt.objects.filter(pk__in=graded).update(
        work=member.works.create(exercise=work.exercise, item=work.item), key=""
    )
    for submission in Submission.objects.filter(pk__in=graded).only("outcome"):
        assert submission.result
        result = submission.result.model_copy(
            update={"message": ERASED, "output": "", "notes": [], "figures": []}
        )
        # The predictions stay: the Ladder compares the team's next entry with them.
        Submission.objects.filter(pk=submission.pk).update(
            small_file=b"",
            file=None,
            fields={},
            filename="erased",
            outcome=result.model_dump_json(exclude_defaults=True),
        )


def _disband(contest: Contest, team: Team) -> None:
    placeholders = list(
        User.objects.filter(is_active=False, memberships__works__attempts__team_entry__team=team)
    )
    Flag.objects.filter(attempts__team_entry__team=team).delete()
    Submission.objects.filter(attempt__team_entry__team=team).only("pk").delete()
    Job.objects.filter(owner=team.owner).delete()
    User.objects.filter(pk__in=[user.pk for user in placeholders], username__startswith="erased-").delete()
    team.delete()
    rerank(contest)


def _end_sessions(user: User) -> None:
    """Delete the person's sessions, which record the username or address that they signed in with."""
    decode = SessionStore().decode
    sessions = Session.objects.values_list("pk", "session_data").iterator()
    theirs = [key for key, data in sessions if decode(data).get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
