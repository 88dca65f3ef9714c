"""Looking up, for a member of staff, their own course's questions and their own students' answers."""

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from courses.models import Item
from courses.models.marking import Answer
from courses.policy.questions import Question, questions_of
from courses.policy.student_state import StudentState
from courses.web.access import staff_in, visible_author
from courses.web.gradebook.access import item_numbered
from courses.web.http import Request


def question_named(item: Item, name: str) -> Question:
    if not (question := questions_of(item).get(name)):
        raise Http404
    return question


def question_for(request: Request, course: str, item: int) -> tuple[StudentState, Question]:
    staff = staff_in(request.user, course)
    return staff, question_named(item_numbered(staff, item), request.GET.get("question", ""))


def answer_for(staff: StudentState, pk: int) -> tuple[Question, Answer]:
    answers = Answer.objects.filter(attempt__counts=True).select_related(
        "work__member__user", "attempt", "request", "marked_by", "marker__user"
    )
    answer = get_object_or_404(answers.defer("work__draft"), pk=pk)
    question = question_named(item_numbered(staff, answer.work.item_id), answer.question)
    visible_author(staff, answer.work)
    if question.automatic != answer.automatic:
        raise Http404
    return question, answer


def address_of(route: str, question: Question, **more: object) -> str:
    query = more | {"question": question.name} if question.name else more
    return reverse(route, args=[question.item.assignment.course.slug, question.item.pk], query=query)
