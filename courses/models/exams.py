"""The tables of `courses.exams`, beside `Sitting`, on which marks depend."""

from django.db import models

from courses.models.content import Assignment
from courses.models.people import Member
from courses.models.work import Work
from exercises.models import Submission


class ReplacedSitting(models.Model):
    """A sitting that a later one took the place of. Its works belong to no item, and count for nothing."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="replaced_sittings")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    started_at = models.DateTimeField()
    handed_in_at = models.DateTimeField()
    works = models.ManyToManyField(Work, related_name="replaced_sittings")


class ExamRelease(models.Model):
    """When an exam last closed for everyone, and so gave out the class's marks."""

    exam = models.OneToOneField(Assignment, models.CASCADE, primary_key=True, related_name="+")
    released_at = models.DateTimeField()


class LateAnswer(models.Model):
    """An exam answer that arrived after its sitting had ended. It counts only once staff accept it."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="late_answers")
    # The whole answer, in the shape of `Work.draft`.
    draft = models.JSONField()
    # By the student's device, which proves nothing.
    typed_at = models.DateTimeField()
    received_at = models.DateTimeField()
    # Why staff should look at it by itself, if they should.
    doubt = models.TextField(blank=True)
    # For code: it is graded when it arrives, so that staff see what accepting it would move.
    submission = models.ForeignKey(Submission, models.SET_NULL, null=True, related_name="late_answers")
    accepted_at = models.DateTimeField(null=True)
    declined_at = models.DateTimeField(null=True)


class RoomExemption(models.Model):
    """Leave for one student to sit an exam from outside its networks."""

    exam = models.ForeignKey(Assignment, models.CASCADE, related_name="+", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="room_exemptions")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exam", "member"], name="one_exemption_an_exam")]
