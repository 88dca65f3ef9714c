"""Stores hand marks, on record."""

from collections.abc import Mapping

from courses.marks.record import on_record
from courses.marks.summary import update_summary
from courses.models import Member, Work
from courses.models.competitions import Seat
from courses.models.gradebook import Change
from courses.models.marking import Answer
from courses.models.rows import save_all
from courses.policy.groups import members_by_team
from courses.policy.hand_marks import released_at
from courses.policy.questions import Question

_MARK = ("share", "ticks", "offset", "comment", "marked_by", "marked_at", "replaced_share", "replaced_marker")


def save_marks(
    staff: Member, question: Question, before: Mapping[Answer, float | None], what: str, reason: str = ""
) -> list[Change]:
    """Save these answers' marks, each given with the share that it had. Lock the course first.

    Marks that are held move nothing. Their entries give the question's points, and only staff see them.
    """
    assignment, answers = question.item.assignment, list(before)
    works = Work.objects.filter(pk__in=[answer.work_id for answer in answers])
    if question.automatic or released_at(assignment):
        members = Member.objects.filter(pk__in=works.values("member"))
        with on_record(staff.course, members, assignment, what, staff.user, reason) as record:
            save_all(answers, _MARK)
            update_summary(*works.defer("draft"))
        return record.changes
    save_all(answers, _MARK)
    owners = {pk: (member, group) for pk, member, group in works.values_list("pk", "member", "group")}
    groups = members_by_team(Seat.objects.filter(team__in=works.values("group")))
    return Change.objects.bulk_create(
        Change(
            member_id=member,
            assignment=assignment,
            what=what,
            reason=reason,
            staff_only=True,
            before=share and share * question.points,
            after=answer.share and answer.share * question.points,
            made_by=staff.user,
        )
        for answer, share in before.items()
        for owner, group in [owners[answer.work_id]]
        for member in groups.get(group, [owner])
    )
