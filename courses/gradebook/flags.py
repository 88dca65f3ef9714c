"""What staff decide about a flag: to dismiss it, or to give the work no marks."""

from django.db.models import F, Prefetch
from django.utils import timezone

from courses.marks.record import on_record
from courses.marks.summary import update_summary
from courses.models import Attempt, Item, User, Work
from courses.models.flags import Flag, FlagQuerySet
from courses.models.gradebook import Change
from courses.policy.cohort import only


def listed(flags: FlagQuerySet) -> FlagQuerySet:
    """Return flags with all that a page shows of them, those that are not dismissed first."""
    attempts = Attempt.objects.select_related("work__member__user", "team_entry__team").defer("work__draft")
    flags = flags.select_related("item__exercise", "item__assignment", "dismissed_by")
    flags = flags.prefetch_related(Prefetch("attempts", attempts.order_by("pk")))
    return flags.order_by(F("dismissed_at").asc(nulls_first=True), "pk")


def set_dismissed(flag: Flag, by: User, dismissed: bool) -> None:
    decision = {
        "dismissed_at": timezone.now() if dismissed else None,
        "dismissed_by": by if dismissed else None,
    }
    Flag.objects.filter(pk=flag.pk).update(**decision)


def set_zeroed(item: Item, work: Work, by: User, reason: str, zeroed: bool) -> list[Change]:
    """Give one exercise no marks, whatever is submitted, or let it count again."""
    what = f"“{item.exercise.title}” {'was given no marks' if zeroed else 'counts again'}"
    with on_record(work.member.course, only(work.member), item.assignment, what, by, reason) as record:
        Work.objects.filter(pk=work.pk).update(zeroed=zeroed)
        update_summary(Work.objects.get(pk=work.pk))
    return record.changes
