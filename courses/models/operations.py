"""The tables of `courses.operations`."""

from django.db import models


class Machine(models.Model):
    """How one data folder on one host serves or grades, by its own latest report."""

    class Role(models.TextChoices):
        WEB = "web"
        WORKER = "worker"

    host = models.CharField(max_length=255)
    # A digest of the data folder's path.
    folder = models.CharField(max_length=16)
    role = models.CharField(max_length=10, choices=Role)
    release = models.CharField(max_length=50)
    # Tells two secret keys apart, and gives neither away.
    key = models.CharField(max_length=16)
    embedded_broker = models.BooleanField()
    confined = models.BooleanField(default=True)
    # Why its sandbox takes no jobs, if it takes none.
    refusal = models.TextField(blank=True)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["host", "folder", "role"], name="one_machine_a_role")]
