import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Blob",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("fault", models.TextField(blank=True)),
                ("definition", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("slots", models.SmallIntegerField()),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.CharField(max_length=30)),
                ("subject", models.CharField(max_length=100)),
                ("arguments", models.JSONField(default=dict)),
                ("owner", models.CharField(db_index=True, max_length=100)),
                ("priority", models.SmallIntegerField(choices=[(0, "Live"), (1, "Background")])),
                ("queued_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("lease", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(null=True)),
                ("tries", models.SmallIntegerField(default=0)),
            ],
            options={
                "indexes": [models.Index(fields=["priority", "queued_at", "id"], name="job_order")],
                "constraints": [
                    models.UniqueConstraint(fields=("task", "subject"), name="job_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("lease__isnull", False)), fields=("owner",), name="one_slot_each"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.BigIntegerField()),
                ("taken", models.BooleanField(default=False)),
                ("content", models.TextField()),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="exercises.version"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("owner", models.CharField(max_length=100)),
                (
                    "mode",
                    models.CharField(
                        choices=[("submit", "Submit"), ("run", "Run"), ("snippet", "Snippet")],
                        default="submit",
                        max_length=10,
                    ),
                ),
                ("received_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                ("filename", models.CharField(blank=True, max_length=255)),
                ("fields", models.JSONField(default=dict)),
                ("outcome", models.TextField(blank=True)),
                ("predictions", models.BinaryField(default=b"")),
                ("content", models.BinaryField(default=b"")),
                (
                    "variant",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="exercises.variant",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="exercises.version",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="variant",
            index=models.Index(
                condition=models.Q(("taken", False)), fields=["version", "id"], name="variant_stock"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("mode", "submit"), _negated=True),
                fields=["received_at"],
                name="submission_free",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("verdict", "platform_error")), fields=["finished_at"], name="our_faults"
            ),
        ),
    ]
