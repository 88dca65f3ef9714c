from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0005_store_releases"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="sitting",
            name="released",
        ),
    ]
