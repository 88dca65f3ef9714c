"""Store what the first release worked out afresh on every page.

Most releases follow from the dates as they stand, and `store_all_releases` stores those after migrating.
This finds the exams that it would miss: those that closed for everyone, and were then reopened for someone.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import migrations
from django.db.models import F
from django.utils import timezone


def store_releases(apps: Any, schema_editor: Any) -> None:
    now = timezone.now()
    Sitting = apps.get_model("courses", "Sitting")
    Sitting.objects.filter(released=True).update(marks_released_at=F("handed_in_at"))
    # A resit whose earlier mark was out.
    Sitting.objects.filter(earlier_mark__isnull=False, handed_in_at=None).update(marks_released_at=now)
    for exam in apps.get_model("courses", "Assignment").objects.filter(kind="exam", due__lte=now):
        if was_reopened(apps, exam):
            apps.get_model("courses", "ExamRelease").objects.create(exam=exam, released_at=now)


def was_reopened(apps: Any, exam: Any) -> bool:
    """Return whether any extension was granted when the exam had already closed for everyone."""
    usual = exam.settings["minutes"]
    extra_times = dict(
        exam.course.members.filter(dropped=False, extra_time__gt=0).values_list("pk", "extra_time")
    )
    sittings = defaultdict(list)
    for model in ("ReplacedSitting", "Sitting"):
        rows = apps.get_model("courses", model).objects.filter(assignment=exam).order_by("started_at")
        for member, *times in rows.values_list("member", "started_at", "handed_in_at"):
            sittings[member].append(times)

    def closes(member: int | None, extension: Any = None) -> datetime:
        due = max(exam.due, (extension and extension.due) or exam.due)
        minutes = ((extension and extension.minutes) or usual) * (100 + extra_times.get(member, 0)) / 100
        end = (due + timedelta(minutes=max(0, minutes - usual) + 1)).replace(second=0, microsecond=0)
        # Whoever has handed in the last sitting that these terms allow is not waited for.
        begun = sum(started < extension.granted_at for started, _ in sittings[member]) if extension else 0
        last = begun if extension and extension.resit else max(0, begun - 1)
        return min(end, sittings[member][last][1] or end) if last < len(sittings[member]) else end

    closings = {member: closes(member) for member in (None, *extra_times)}
    for extension in exam.extensions.filter(member__dropped=False).order_by("pk"):
        if extension.granted_at >= max(closings.values()):
            return True
        closings[extension.member_id] = closes(extension.member_id, extension)
    return False


class Migration(migrations.Migration):
    dependencies = [("courses", "0004_releases_and_record")]
    operations = [migrations.RunPython(store_releases)]
