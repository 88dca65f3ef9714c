"""Moving students into and out of groups. Their work goes with them, so no move gives or takes anything."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Count, Q

from courses.assignments.drafts import values_of
from courses.competitions.teams import renew_invitation
from courses.groups.copies import copy_work, originals, pool
from courses.marks.deadline_changes import changing_course, follow_deadlines
from courses.marks.groups import hand_over, holder_among, keep_with_the_enrolled
from courses.marks.locks import lock_course
from courses.marks.record import Record
from courses.marks.summary import share_with_group
from courses.models import Assignment, Attempt, Item, Member, User, Work
from courses.models.competitions import Seat, Team
from courses.models.forms import PageDraft
from courses.models.gradebook import Change, Regrade, RegradedWork
from courses.models.marking import Answer
from courses.models.people import enrolled
from courses.policy.groups import members_in, sharing_member
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from exercises.submissions import Refused
from grader.results import SLACK

JOINED = "Joined the group"


def arrange(homework: Assignment, places: Mapping[Member, str], by: User, reason: str = "") -> list[Change]:
    """Put each student in the group of that name, begun if need be. With no name, they work alone."""
    with transaction.atomic():
        lock_course(homework.course_id)
        moves = _moves(homework, places)
        if kind_of(homework).group_size == 1 and any(moves.values()):
            raise Refused("Everyone works alone on this. To have groups, publish a larger team size.")
        changes = move(homework, moves, by, reason)
        # One over, for the student who is left when a class does not divide evenly.
        most = kind_of(homework).group_size + 1
        joined = homework.teams.filter(pk__in={team.pk for team in moves.values() if team})
        sizes = joined.annotate(size=Count("seats", filter=enrolled("seats__member__")))
        if large := sizes.filter(size__gt=most).order_by("name").first():
            raise Refused(
                f"“{large.name}” would have {large.size} students. The team size is {most - 1}, "
                "and staff can go one over it."
            )
    return changes


def _moves(homework: Assignment, places: Mapping[Member, str]) -> dict[Member, Team | None]:
    """Return the new group of each student who has to move. A group that stays together is only renamed."""
    teams = {team.name.casefold(): team for team in homework.teams.all()}
    seats = Seat.objects.filter(team__homework=homework).select_related("team")
    now = {seat.member_id: seat.team for seat in seats}
    people, wanted = defaultdict(set), defaultdict(set)
    for key, team in now.items():
        people[team].add(key)
    for member, name in places.items():
        wanted[name.casefold()].add(member.pk)
    moves = {}
    for member, name in places.items():
        if name and name.casefold() not in teams:
            together = wanted[name.casefold()]
            whole = (now[key] for key in sorted(together & now.keys()) if people[now[key]] <= together)
            team = next(
                (each for each in whole if each.name.casefold() not in wanted), Team(homework=homework)
            )
            team.name = name
            team.save()
            teams[name.casefold()] = team
        if (new := teams.get(name.casefold())) != now.get(member.pk):
            moves[member] = new
    return moves


def move(
    homework: Assignment, moves: Mapping[Member, Team | None], by: User, reason: str = ""
) -> list[Change]:
    """Move each student to a group or, for None, out of theirs. Call this with the course locked."""
    seats = Seat.objects.filter(team__homework=homework, member__in=list(moves))
    former = {seat.member_id: seat.team for seat in seats.select_related("team")}
    teams = [team for team in (*former.values(), *moves.values()) if team]
    others = Seat.objects.filter(team__in=teams).values_list("member", flat=True)
    with _on_record(homework, {*(member.pk for member in moves), *others}, by) as record:
        for member, team in moves.items():
            record.wording[member.pk] = (
                f"{JOINED} “{team.name}”" if team else "Left the group",
                reason,
            )
            record.mention([member.pk], homework)
            if member.pk in former:
                _take_out(former[member.pk], member)
        for member, team in moves.items():
            if team:
                _put_in(team, member, homework)
        homework.teams.filter(seats=None).delete()
        keep_with_the_enrolled(record.course)
    return record.changes


@contextmanager
def _on_record(homework: Assignment, keys: set[int], by: User) -> Iterator[Record]:
    """Record the block, let deadlines follow it, and undo it if any mark would fall."""
    members = Member.objects.filter(pk__in=keys)
    with transaction.atomic():
        with changing_course(homework.course, members, None, "The group's members changed", by) as record:
            watched = [*record.before, *record.teammates]
            before = _factors_of_written_answers(watched)
            yield record
            follow_deadlines(record.course, members, ())
        for change in record.changes:
            falls = (change.before or 0) > (change.after or 0) + SLACK
            if change.assignment and falls and not change.opens_holdout:
                raise _lowers_mark(change.member, change.assignment)
        for answer, factor in _factors_of_written_answers(watched).items():
            if factor < before.get(answer, 0):
                member, assignment, *_ = answer
                raise _lowers_mark(Member.objects.get(pk=member), Assignment.objects.get(pk=assignment))


def _factors_of_written_answers(members: list[int]) -> dict[tuple[Any, ...], float]:
    """Return what late penalties leave of each answer whose hand mark is not out, and so is on no record."""
    answers = Answer.objects.with_standing().annotate(member=sharing_member("work")).exclude(digest="")
    waiting = answers.filter(Q(is_out=False), member__in=members, automatic=False, superseded=False)
    rows = waiting.values_list(
        "factor", "member", "work__item__assignment", "work__item", "question", "digest"
    )
    return {tuple(answer): factor for factor, *answer in rows}


def _lowers_mark(member: Member, assignment: Assignment) -> Refused:
    return Refused(
        f"That would lower the mark of {member.user} for “{assignment.title}”, and no move may. "
        "If the work would count as late, staff can first grant an extension.",
        409,
    )


def _take_out(team: Team, member: Member) -> None:
    if team.seats.count() == 1:
        team.works.update(group=None)
    for work in team.works.filter(is_copy=False).select_related("exercise"):
        if work.pending:
            raise Refused(f"Wait until “{team.name}” has its result for “{work.exercise.title}”.", 409)
        if work.member_id == member.pk:
            hand_over(work, holder_among(team.pk, without=member.pk))
        copy_work(work, member)
        _discard_regrade_previews(work)
    team.seats.filter(member=member).delete()
    # They know the old one, which would let them back in.
    renew_invitation(team)


def _put_in(team: Team, member: Member, homework: Assignment) -> None:
    shared = {work.item_id: work for work in team.works.filter(is_copy=False)}
    for own in member.works.filter(item__assignment=homework).select_related("item__exercise"):
        own.group, theirs = team, shared.get(own.item_id)
        own.save(update_fields=["group"])
        shared[own.item_id] = _pooled(theirs, own) if theirs else own
    team.seats.create(member=member)
    for work in shared.values():
        share_with_group(work)
        _require_holdout_unseen(work)


def _pooled(theirs: Work, own: Work) -> Work:
    """Return the one work that a group and a newcomer have from now on."""
    # Of two that hold as much, the group's stays.
    kept, other = sorted((theirs, own), key=lambda work: (-work.used, not _has_draft(work)))
    assert own.item is not None
    if reason := _why_not_poolable(own.item, kept, other):
        raise Refused(f"{own.member.user} cannot join: on “{own.item.exercise.title}”, {reason}.", 409)
    if _has_draft(other) and values_of(other.draft) != values_of(kept.draft):
        for member in [own.member] if other is own else members_in(theirs.group_id or 0):
            path = earlier_draft_path(own.item)
            PageDraft.objects.update_or_create(user=member.user, path=path, defaults={"draft": other.draft})
    _discard_regrade_previews(other)
    pool(kept, other)
    return kept


def _has_draft(work: Work) -> bool:
    return any(values_of(work.draft).values())


def earlier_draft_path(item: Item) -> str:
    """Return where a student's unsent draft is kept once their group's takes its place."""
    return f"{item.url}before-group/"


def _why_not_poolable(item: Item, kept: Work, other: Work) -> str:
    ours, theirs = originals(kept), originals(other)
    brings_attempts = theirs.keys() - ours.keys()
    is_seen = kept.closed_at or Attempt.objects.filter(work__in=[kept, other], opened=True).exists()
    if (other.closed_at and not kept.closed_at) or (brings_attempts and is_seen):
        return "one side has already seen its solution or its holdout"
    if not brings_attempts:
        return ""
    if (kept.variant and kept.variant.content) != (other.variant and other.variant.content):
        return "each side has answered a different version of the question"
    limit = kind_of(item.assignment).attempt_limit(item, kept)
    if limit and (used := len(ours | theirs)) > limit:
        return f"the two sides have made {used} attempts, and a group has {limit}"
    return ""


def _require_holdout_unseen(work: Work) -> None:
    """Refuse to share an open holdout with someone who can still earn marks on its rows elsewhere."""
    if not (work.group_id and work.attempts.filter(opened=True).exists()):
        return
    for member in members_in(work.group_id).filter(enrolled()):
        state = StudentState(member)
        item = state.outline.items.get(work.item_id or 0)
        for other in state.still_earning_on_rows_of(item) if item else ():
            if item and other.assignment != item.assignment:
                raise Refused(
                    f"{member.user} would see the holdout of “{item.exercise.title}” while they can still "
                    f"hand in “{other.assignment.title}”, which uses the same rows.",
                    409,
                )


def _discard_regrade_previews(work: Work) -> None:
    """Have a regrade that is not yet applied previewed again, as it does not know of this move."""
    if work.used or work.variant_id:
        waiting = Regrade.objects.filter(item=work.item_id, applied_at=None, previewed=True)
        RegradedWork.objects.filter(regrade__in=waiting).delete()
        waiting.update(previewed=False)
