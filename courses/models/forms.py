"""What the site remembers about the forms on its pages."""

from django.db import models
from django.utils import timezone

from courses.models.people import User


class SentForm(models.Model):
    """A form that is being acted on, or that changed something, so that a repeat of it can be ignored."""

    # A keyed digest of the account, the page, the address and the fields.
    key = models.CharField(primary_key=True, max_length=64)
    user = models.ForeignKey(User, models.CASCADE, related_name="sent_forms")
    sent_at = models.DateTimeField(default=timezone.now)
    finished = models.BooleanField(default=False)
    # Where the response redirected to, if it did.
    location = models.TextField(blank=True)


class PageDraft(models.Model):
    """What someone has typed in an editor's form and not yet saved."""

    user = models.ForeignKey(User, models.CASCADE, related_name="page_drafts", db_index=False)
    path = models.CharField(max_length=500)
    # The same shape as `Work.draft`.
    draft = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "path"], name="one_draft_a_page")]
