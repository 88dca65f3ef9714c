import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0003_plain_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExamRelease",
            fields=[
                (
                    "exam",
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
        migrations.AddField(
            model_name="change",
            name="access_after",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="change",
            name="access_before",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="change",
            name="letter_after",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="change",
            name="letter_before",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="change",
            name="opens_holdout",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="change",
            name="out_of_after",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="change",
            name="out_of_before",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="change",
            name="total_after",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="change",
            name="total_before",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="sitting",
            name="marks_released_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="work",
            name="holdout_opened_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="editorjob",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="editor_jobs", to="courses.member"
            ),
        ),
        migrations.AlterField(
            model_name="finishedlesson",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="finished_lessons",
                to="courses.member",
            ),
        ),
        migrations.AddIndex(
            model_name="sitting",
            index=models.Index(
                condition=models.Q(("marks_released_at", None)), fields=["assignment"], name="sitting_held"
            ),
        ),
    ]
