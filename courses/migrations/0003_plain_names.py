from typing import Any

from django.db import migrations


def rename_task(apps: Any, schema_editor: Any) -> None:
    apps.get_model("exercises", "Job").objects.filter(task="errand").update(task="editor")


class Migration(migrations.Migration):
    dependencies = [("courses", "0002_forms_and_token_names"), ("exercises", "0001_initial")]
    operations = [
        migrations.RenameModel("Errand", "EditorJob"),
        migrations.RenameField("EditorJob", "order", "arguments_json"),
        migrations.RenameField("EditorJob", "ending", "outcome_json"),
        migrations.RenameModel("Reading", "FinishedLesson"),
        migrations.RunPython(rename_task),
    ]
