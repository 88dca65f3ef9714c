from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def keep_shown_names(apps: Any, _: Any) -> None:
    """Leave each board as it was. Each member can now hide their own name."""
    apps.get_model("courses", "Seat").objects.filter(team__shows_members=True).update(shows_name=True)


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0008_written_answers"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="shows_name",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="LateAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("draft", models.JSONField()),
                ("typed_at", models.DateTimeField()),
                ("received_at", models.DateTimeField()),
                ("doubt", models.TextField(blank=True)),
                ("accepted_at", models.DateTimeField(null=True)),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="late_answers",
                        to="courses.work",
                    ),
                ),
            ],
        ),
        migrations.RunPython(keep_shown_names, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name="team",
            name="shows_members",
        ),
    ]
