from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def place_waiting_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("exercises", "Job").objects
    jobs.update(line=models.F("owner"))
    jobs.filter(task__in=["grade", "rerun"]).update(priority=-1)


class Migration(migrations.Migration):
    dependencies = [("exercises", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("job", "one_slot_each"),
        migrations.AddField(
            "job", "line", models.CharField(db_index=True, default="", max_length=200), preserve_default=False
        ),
        migrations.AddField("job", "cancelled", models.BooleanField(default=False)),
        migrations.AddField("job", "has_met_hidden_data", models.BooleanField(default=False)),
        migrations.AlterField(
            "job",
            "priority",
            models.SmallIntegerField(
                choices=[(-2, "Trial"), (-1, "Submission"), (0, "Live"), (1, "Background"), (2, "Slow")]
            ),
        ),
        migrations.RunPython(place_waiting_jobs),
        migrations.AddConstraint(
            "job",
            models.UniqueConstraint(
                condition=models.Q(("lease__isnull", False)), fields=("line",), name="one_job_a_line"
            ),
        ),
        migrations.AddField("worker", "slow_seconds", models.FloatField(null=True)),
        migrations.AddField("blob", "unused_since", models.DateTimeField(null=True)),
        migrations.CreateModel(
            "Piece",
            [
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("compressed", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            "BlobPiece",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.IntegerField()),
                (
                    "blob",
                    models.ForeignKey(
                        "exercises.blob", django.db.models.deletion.CASCADE, db_index=False, related_name="+"
                    ),
                ),
                (
                    "piece",
                    models.ForeignKey("exercises.piece", django.db.models.deletion.PROTECT, related_name="+"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("blob", "position"), name="one_piece_a_position")
                ]
            },
        ),
        # The column keeps its name.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField("submission", "content"),
                migrations.AddField(
                    "submission", "small_file", models.BinaryField(db_column="content", default=b"")
                ),
            ]
        ),
        migrations.AddField(
            "submission",
            "file",
            models.ForeignKey(
                "exercises.blob",
                django.db.models.deletion.PROTECT,
                db_index=False,
                null=True,
                related_name="+",
            ),
        ),
        migrations.AddIndex(
            "submission",
            models.Index(
                condition=models.Q(("file__isnull", False)), fields=["file"], name="submission_file"
            ),
        ),
    ]
