"""Keep every hand mark in one table. The next migration moves those of essays into it."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0015_groups"),
    ]

    operations = [
        migrations.RenameModel("WrittenAnswer", "Answer"),
        migrations.CreateModel(
            name="HandMarkRelease",
            fields=[
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="courses.assignment",
                    ),
                ),
                ("released_at", models.DateTimeField()),
            ],
        ),
        migrations.RemoveField(
            model_name="work",
            name="written_share",
        ),
        migrations.AddField(
            model_name="answer",
            name="automatic",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="answer",
            name="automatic_share",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="answer",
            name="likeness",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="answer",
            name="marked_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="marker",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="courses.member"
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="offset",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="answer",
            name="replaced_marker",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="replaced_share",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="answer",
            name="ticks",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="change",
            name="staff_only",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="work",
            name="has_answers",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="answer",
            name="question",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="answer",
            name="work",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answers",
                to="courses.work",
            ),
        ),
        migrations.CreateModel(
            name="RegradeRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("asked_at", models.DateTimeField()),
                ("text", models.TextField()),
                ("reply", models.TextField(blank=True)),
                ("replied_at", models.DateTimeField(null=True)),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="request",
                        to="courses.answer",
                    ),
                ),
                (
                    "asked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "replied_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rubric",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.TextField(blank=True)),
                ("items", models.JSONField(default=list)),
                ("from_zero", models.BooleanField(default=False)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rubrics",
                        to="courses.item",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("item", "question"), name="one_rubric_a_question")
                ],
            },
        ),
    ]
