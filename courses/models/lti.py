"""Learning management systems that are registered over LTI 1.3, and what has been sent to them."""

from django.db import models
from django.utils import timezone

from courses.models.content import Assignment, Course, new_secret
from courses.models.people import Member

MAX_URL = 1000


class ToolKey(models.Model):
    """The key pair with which the site signs. In the database, so that a backup holds it."""

    private = models.TextField()
    public = models.TextField()


class PlatformInvitation(models.Model):
    """Lets one platform register itself."""

    key = models.CharField(primary_key=True, max_length=64, default=new_secret)
    made_at = models.DateTimeField(default=timezone.now)


class Platform(models.Model):
    """An LMS. All hosted Canvas shares one issuer, so the client ID is part of what names one."""

    name = models.CharField(max_length=200)
    issuer = models.CharField(max_length=200)
    client_id = models.CharField("client ID", max_length=255)
    auth_url = models.CharField("authorisation address", max_length=MAX_URL)
    token_url = models.CharField("token address", max_length=MAX_URL)
    keys_url = models.CharField("public keys' address", max_length=MAX_URL)
    token_audience = models.CharField(max_length=MAX_URL, blank=True)
    deployments = models.JSONField(default=list)
    # Those that well-signed launches have named, and that no administrator has accepted.
    unknown_deployments = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "client_id"], name="one_platform_a_client")]

    def __str__(self) -> str:
        return self.name


class Launch(models.Model):
    """A launch that has passed its checks. The row outlives its use, so that a repeat is refused."""

    key = models.CharField(primary_key=True, max_length=64, default=new_secret)
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="launches")
    nonce = models.CharField(max_length=64, unique=True)
    # Empty once it has been used.
    claims = models.JSONField(null=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)


class CourseLink(models.Model):
    """Joins a course to its counterpart in an LMS."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="lms_link")
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="links")
    deployment = models.CharField(max_length=255)
    context = models.CharField(max_length=255)
    title = models.CharField(max_length=200)
    # Each is empty if the platform does not offer that service.
    members_url = models.CharField(max_length=MAX_URL, blank=True)
    columns_url = models.CharField(max_length=MAX_URL, blank=True)
    scopes = models.JSONField(default=list)

    roster_due_at = models.DateTimeField(default=timezone.now)
    roster_read_at = models.DateTimeField(null=True)
    roster_problem = models.TextField(blank=True)
    # How many people the last reading left for an instructor to decide about.
    undecided = models.IntegerField(default=0)
    # The LMS's ids for the students who were dropped because it stopped listing them.
    departed = models.JSONField(default=list)

    marks_due_at = models.DateTimeField(default=timezone.now)
    marks_compared_at = models.DateTimeField(null=True)
    marks_problem = models.TextField(blank=True)
    columns_read_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "deployment", "context"], name="one_link_a_context")
        ]


class GradeColumn(models.Model):
    """A column of the LMS's gradebook, which LTI calls a line item."""

    link = models.ForeignKey(CourseLink, models.CASCADE, related_name="columns")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    url = models.CharField(max_length=MAX_URL)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "url"], name="one_column_an_address")]


class SentMark(models.Model):
    """What one cell of the LMS's gradebook should hold, and whether the LMS has said that it does."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ARRIVED = "arrived"
        FAILED = "failed"

    column = models.ForeignKey(GradeColumn, models.CASCADE, related_name="marks")
    # The LMS's id for the student.
    subject = models.CharField(max_length=255)
    member = models.ForeignKey(Member, models.CASCADE, related_name="sent_marks")
    # Empty clears the cell.
    earned = models.FloatField(null=True)
    out_of = models.FloatField()
    comment = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problem = models.TextField(blank=True)
    tries = models.IntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    retry_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "subject"], name="one_mark_a_cell")]
