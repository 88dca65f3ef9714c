"""A model exercise that an instructor is making from a table. It is removed once it is in the draft."""

from django.db import models

from courses.models.content import Course
from courses.models.people import User


class Wizard(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    filename = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    made_at = models.DateTimeField(auto_now_add=True)
    # The names that were given for a file with no header, and its first rows to name them by.
    columns = models.JSONField(default=list)
    first_rows = models.JSONField(default=list)
    # The `sheet` and `types` that the file is read with, and each way past a fault in it, by its label.
    reading = models.JSONField(default=dict)
    remedies = models.JSONField(default=dict)
    # A `Profile`, once the file is read.
    profile = models.JSONField(default=dict)
    # The exercise's `data` and `split`, once they are chosen, and their `Study`.
    data = models.JSONField(default=dict)
    split = models.JSONField(default=dict)
    study = models.JSONField(default=dict)
    # Counts the changes of mind, so that a job that was begun before the last one writes nothing.
    turn = models.IntegerField(default=0)
    # What the worker is doing, or "" when it has finished.
    doing = models.CharField(max_length=100, blank=True)
    percent = models.SmallIntegerField(default=0)
    fault = models.TextField(blank=True)


class WizardFile(models.Model):
    """Apart from the wizard, whose row changes with every step of progress."""

    class Role(models.TextChoices):
        UPLOAD = "upload"
        SAMPLE = "sample"

    wizard = models.ForeignKey(Wizard, models.CASCADE, related_name="files")
    role = models.CharField(max_length=10, choices=Role)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wizard", "role"], name="wizard_file_once")]

    @classmethod
    def read(cls, wizard: Wizard, role: Role) -> bytes:
        return bytes(wizard.files.values_list("content", flat=True).get(role=role))
