"""The page on which staff check an exam's networks, and exempt students from them."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from courses.exams import room
from courses.models.exams import RoomExemption
from courses.policy.cohort import only
from courses.policy.sections import visible_students
from courses.web.access import exam_for, staff_in, student_for
from courses.web.gradebook.forms import StudentsForm
from courses.web.http import Request, address_of, number_in


class ExemptionForm(StudentsForm):
    reason = forms.CharField(required=False, max_length=500, help_text="The students see it.")


def exemptions(request: Request, course: str, assignment: str) -> HttpResponse:
    state = staff_in(request.user, course)
    exam, students = exam_for(state, assignment), visible_students(state.member)
    if "withdraw" in request.POST:
        member = student_for(state, number_in(request.POST["withdraw"])).member
        room.set_exemption(exam, only(member), request.user, exempt=False)
        messages.success(request, f"{member.user} must sit the exam in the exam room.")
        return redirect(request.path)
    form = ExemptionForm(state, request.POST or None)
    if form.is_valid():
        chosen, count = students.filter(pk__in=form.chosen), len(form.chosen)
        room.set_exemption(exam, chosen, request.user, form.cleaned_data["reason"], exempt=True)
        messages.success(request, f"{count} student{'s' * (count != 1)} can sit the exam from anywhere.")
        return redirect(request.path)
    exempt = RoomExemption.objects.filter(exam=exam, member__in=students)
    context = {
        "state": state,
        "exam": exam,
        "form": form,
        "address": address_of(request),
        "is_inside": room.is_inside(exam, address_of(request)),
        "exemptions": exempt.select_related("member__user").order_by("member__user__name", "pk"),
    }
    return render(request, "exams/room.html", context)
