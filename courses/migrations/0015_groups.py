"""Teams serve homework too, so a seat belongs to a member and needs no single work."""

from typing import Any

from django.db import migrations, models


def copy_seats(apps: Any, _: Any) -> None:
    seat = apps.get_model("courses", "Seat")
    rows = apps.get_model("courses", "OldSeat").objects.order_by("pk")
    seat.objects.bulk_create(
        (
            seat(member_id=member, work_id=work, team_id=team, shows_name=shows_name)
            for member, work, team, shows_name in rows.values_list(
                "work__member", "work", "team", "shows_name"
            )
        ),
        500,
    )


def reference(to: str, related_name: str, on_delete: Any = models.CASCADE) -> models.ForeignKey:
    return models.ForeignKey(f"courses.{to}", on_delete, null=True, related_name=related_name, db_index=False)


class Migration(migrations.Migration):
    dependencies = [("courses", "0014_late_code_and_exam_rooms")]

    operations = [
        migrations.AlterField("team", "contest", reference("contest", "teams")),
        migrations.AddField("team", "homework", reference("assignment", "teams")),
        migrations.AddConstraint(
            "team", models.UniqueConstraint(fields=("homework", "name"), name="one_group_a_name")
        ),
        migrations.AddField("work", "group", reference("team", "works", models.SET_NULL)),
        migrations.AddField("work", "is_copy", models.BooleanField(default=False, db_default=False)),
        migrations.AddIndex(
            "work",
            models.Index(
                fields=["group", "item"], condition=models.Q(group__isnull=False), name="work_group"
            ),
        ),
        migrations.AddField("attempt", "copy_of", models.BigIntegerField(null=True)),
        # A primary key cannot be replaced in place.
        migrations.RenameModel("Seat", "OldSeat"),
        migrations.CreateModel(
            "Seat",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member", models.ForeignKey("courses.member", models.CASCADE, related_name="seats")),
                (
                    "work",
                    models.OneToOneField("courses.work", models.CASCADE, null=True, related_name="seat"),
                ),
                ("team", models.ForeignKey("courses.team", models.CASCADE, related_name="seats")),
                ("shows_name", models.BooleanField(default=False)),
            ],
        ),
        migrations.RunPython(copy_seats),
        migrations.DeleteModel("OldSeat"),
    ]
