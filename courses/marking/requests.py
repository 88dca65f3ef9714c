"""Regrade requests: a student asks staff to look again at one question, and staff reply."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from courses.marks.answers import note_automatic_answers
from courses.marks.locks import lock_course, locked
from courses.marks.record import on_record
from courses.models import Member, Work
from courses.models.marking import Answer, RegradeRequest
from courses.policy.hand_marks import question_marks, requests_close, shows_question_marks
from courses.policy.questions import Question
from courses.policy.sections import on_visible_work
from courses.policy.student_state import StudentState
from courses.policy.times import when
from exercises.submissions import Refused


def ask(state: StudentState, work: Work, question: Question, text: str) -> None:
    """Put the answer whose mark counts back in the queue, with the student's reasons."""
    with transaction.atomic():
        lock_course(state.course.pk)
        work = locked(work, state.member)
        [mark] = (each for each in question_marks(question.item, work) if each.question == question)
        if mark.is_disputed:
            raise Refused("A regrade of this answer has been asked for already.", 409)
        closes = requests_close(state, work, mark)
        if not (closes and shows_question_marks(state, question.item.assignment)):
            raise Refused("This question has no mark that can be disputed.")
        if state.now > closes:
            raise Refused(f"Regrade requests for this question closed on {when(closes, state.course)}.")
        answer = mark.marked or note_automatic_answers(question, [work])[0]
        RegradeRequest.objects.create(
            answer=answer, asked_by=state.member.user, asked_at=state.now, text=text
        )


def reply(staff: Member, question: Question, answer: Answer, text: str) -> None:
    """Close the answer's request. To change its mark in the same transaction, do that first."""
    members = Member.objects.filter(works=answer.work_id)
    what = f"The regrade request on “{question.title}” was answered"
    with on_record(staff.course, members, question.item.assignment, what, staff.user, text):
        waiting = RegradeRequest.objects.filter(answer=answer, replied_at=None)
        # A request that two students made before they formed a group can hold a reply to one of them.
        text = "\n\n".join([*waiting.exclude(reply="").values_list("reply", flat=True), text])
        if not waiting.update(reply=text, replied_by=staff.user, replied_at=timezone.now()):
            raise Refused("Someone has just replied to this request, so nothing was saved.", 409)


def requests_for(staff: StudentState) -> QuerySet[RegradeRequest]:
    """Return the requests of the marker's students, those with no reply first and the oldest on top."""
    answers = Answer.objects.filter(
        on_visible_work(staff.member),
        work__item__in=list(staff.outline.items),
        attempt__counts=True,
    )
    found = RegradeRequest.objects.filter(answer__in=answers)
    return found.order_by(F("replied_at").desc(nulls_first=True), "pk")
