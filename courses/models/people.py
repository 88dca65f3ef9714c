from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.utils import timezone

from courses.models.content import Course


class User(AbstractUser):
    # One field, as names do not all divide into a first and a last.
    name = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def owner(self) -> str:
        """What `exercises` knows this person as."""
        return f"user:{self.pk}"


class Token(models.Model):
    """An API token. Only its digest is kept."""

    digest = models.CharField(primary_key=True, max_length=64)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60, blank=True)
    made_at = models.DateTimeField(auto_now_add=True)


class Alias(models.Model):
    """A username or address that a roster or the campus gave an account. What people type is never one."""

    handle = models.CharField(primary_key=True, max_length=254)
    user = models.ForeignKey(User, models.CASCADE, related_name="aliases")


class LmsAccount(models.Model):
    """Someone's account in an LMS, a launch from which signs them in as this user."""

    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(User, models.CASCADE, related_name="lms_accounts")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_a_subject")]


class AccountChange(models.Model):
    """Something that an administrator or a roster did to an account. It is never edited."""

    user = models.ForeignKey(User, models.CASCADE, related_name="account_changes")
    what = models.TextField()
    # The drafts of a merged account for which there was no room beside those of this one.
    drafts = models.JSONField(default=list)
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)


class BlackboardColumn(models.Model):
    """A column of marks in the Blackboard sheet that was last imported as a course's roster."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="blackboard_columns")
    # Whole, as in "Lab 1 [Total Pts: 20 Score] |700001".
    heading = models.TextField()


class SignInLink(models.Model):
    """Lets someone choose a password, once. Only its digest is kept."""

    digest = models.CharField(primary_key=True, max_length=64)
    user = models.ForeignKey(User, models.CASCADE, related_name="links")
    # Empty for the command line.
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)


def enrolled(path: str = "") -> Q:
    """Return a filter for enrolled students, on rows that reach their member by a path such as "member__"."""
    return Q(**{f"{path}role": Member.Role.STUDENT, f"{path}dropped": False})


class Member(models.Model):
    class Role(models.TextChoices):
        STUDENT = "student"
        ASSISTANT = "assistant"
        INSTRUCTOR = "instructor"

    course = models.ForeignKey(Course, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)
    section = models.CharField(max_length=200, blank=True)
    # In every exam, in percent.
    extra_time = models.PositiveSmallIntegerField(default=0)
    # A dropped student loses access and keeps their work.
    dropped = models.BooleanField(default=False)
    # Came for an open competition, and counts as dropped from the rest until enrolling clears both.
    guest = models.BooleanField(default=False)
    # What rosters called them, as text, for an LMS to know them by: any of canvas_id, sis_user_id,
    # sis_login_id, student_id, username, email, name, first_name, last_name and sortable_name, and from
    # an LMS itself, issuer and subject.
    identity = models.JSONField(default=dict, blank=True)
    # Empty for those who joined before this was kept.
    joined_at = models.DateTimeField(null=True, default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_member_a_user")]

    def joined_after(self, moment: datetime) -> bool:
        return self.joined_at is not None and self.joined_at > moment

    @property
    def is_staff(self) -> bool:
        return self.role != self.Role.STUDENT

    @property
    def is_instructor(self) -> bool:
        return self.role == self.Role.INSTRUCTOR
