"""In a competition that has ended, point each entrant's work at the final that gave its mark."""

from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Q, Subquery


def use_better_finals(apps: Any, schema_editor: Any) -> None:
    finals = apps.get_model("courses", "TeamEntry").objects.filter(team__seats=OuterRef("pk"), final=True)
    better = finals.alias(ranks=Q(pk=F("team__private_entry"))).order_by(
        F("attempt__share").desc(nulls_last=True), "-ranks"
    )
    works = apps.get_model("courses", "Work").objects.filter(seat__team__contest__revealed_at__isnull=False)
    works.update(final=Subquery(better.values("pk")[:1]))


class Migration(migrations.Migration):
    dependencies = [("courses", "0010_rescoring_and_entry_notes")]
    operations = [migrations.RunPython(use_better_finals, migrations.RunPython.noop)]
