"""Limiting an exam to the addresses of the exam room."""

from ipaddress import ip_address, ip_network

from django.db.models import QuerySet

from courses.marks.record import on_record
from courses.models import Assignment, Member, Sitting, User
from courses.models.exams import RoomExemption
from courses.models.gradebook import Change
from courses.policy.kinds import exam_kind
from courses.policy.outline import outline_of
from exercises.submissions import Refused


def is_inside(exam: Assignment, address: str) -> bool:
    """Return whether the address is in one of the exam's networks. With no networks, every address is."""
    if not (networks := exam_kind(exam).rules.networks):
        return True
    try:
        found = ip_address(address)
    except ValueError:
        return False
    found = getattr(found, "ipv4_mapped", None) or found
    return any(found in ip_network(network, strict=False) for network in networks)


def is_admitted(member: Member, exam: Assignment, address: str) -> bool:
    if member.is_staff or is_inside(exam, address):
        return True
    return RoomExemption.objects.filter(member=member, exam=exam).exists()


def require_room(member: Member, exam: Assignment, address: str) -> None:
    if not is_admitted(member, exam, address):
        raise refusal(exam, address)


def refusal(exam: Assignment, address: str) -> Refused:
    return Refused(
        f"“{exam.title}” can be sat only from the exam room's network, and your address, {address}, is not "
        "in it. Connect to that network and turn off any VPN, or ask the staff. Anything that you have typed "
        "stays on your device, and is saved once you are admitted."
    )


def require_room_while_sitting(user: User, address: str, version: str | None = None) -> None:
    """Refuse someone who is outside the room of an exam that they have begun and not handed in.

    With `version`, only an exam that holds that exercise counts.
    """
    sittings = Sitting.objects.filter(member__user=user, handed_in_at=None)
    for sitting in sittings.filter(assignment__settings__has_key="networks").select_related("member__course"):
        outline = outline_of(sitting.member.course)
        for exam in (each for each in outline.exams if each.pk == sitting.assignment_id):
            if version is None or any(item.exercise.version_id == version for item in outline.items_of(exam)):
                require_room(sitting.member, exam, address)


def set_exemption(
    exam: Assignment, members: QuerySet[Member], by: User, reason: str = "", *, exempt: bool
) -> list[Change]:
    """Let these students sit the exam from any address, or end that."""
    what = "May sit the exam from anywhere" if exempt else "Must sit the exam in the exam room"
    with on_record(exam.course, members, exam, what, by, reason, about_time=True) as record:
        RoomExemption.objects.filter(exam=exam, member__in=list(record.before)).delete()
        if exempt:
            RoomExemption.objects.bulk_create(RoomExemption(exam=exam, member_id=pk) for pk in record.before)
    return record.changes
