"""Let any model exercise have flags. A contest's key is its item's, and an entry's is its attempt's."""

from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0006_remove_sitting_released"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameField("flag", "contest", "item"),
        migrations.AlterField(
            "flag", "item", models.ForeignKey("courses.item", models.CASCADE, related_name="flags")
        ),
        migrations.RenameField("flag", "entries", "attempts"),
        migrations.AlterField(
            "flag", "attempts", models.ManyToManyField("courses.attempt", related_name="flags")
        ),
        migrations.AlterField(
            "flag",
            "kind",
            models.CharField(
                max_length=10,
                choices=[
                    ("alike", "Near-identical predictions"),
                    ("lookup", "Scores well on shuffled labels"),
                    ("ahead", "Too good to be true"),
                    ("solution", "Matches the solution"),
                ],
            ),
        ),
        migrations.AddField("flag", "dismissed_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "flag",
            "dismissed_by",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField("attempt", "checked", models.BooleanField(default=False, db_default=False)),
        migrations.AddField("work", "zeroed", models.BooleanField(default=False, db_default=False)),
        migrations.AddField("wizard", "reading", models.JSONField(default=dict)),
        migrations.AddField("wizard", "remedies", models.JSONField(default=dict)),
    ]
