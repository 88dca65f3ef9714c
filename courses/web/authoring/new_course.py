"""The page that makes a course: an empty one, a copy, or one from a zip."""

from datetime import date
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from courses.authoring.drafts import draft_of, free_slug, keep_all
from courses.authoring.import_export import stored_as, unzipped
from courses.authoring.new_courses import Origin, TermDates, create_course
from courses.authoring.paths import SLUG
from courses.models import Course, Member
from courses.spec.bundled import BUNDLED
from courses.web.authoring.files import uploaded
from courses.web.http import Request
from exercises.folders import MAX_FILE_MB, on_disk
from exercises.submissions import Refused


class Day(forms.DateField):
    widget = forms.DateInput({"type": "date"})
    # The year must come first, since 01/02/2027 is ambiguous.
    input_formats = ["%Y-%m-%d"]

    def validate(self, value: date | None) -> None:
        if value and not 2000 <= value.year < 2200:
            raise forms.ValidationError("Give a year from 2000 to 2199.")


class NewCourse(forms.Form):
    title = forms.CharField(max_length=200)
    origin = forms.ChoiceField(label="Start from", widget=forms.RadioSelect, initial="bundled")
    file = forms.FileField(label="The zip", required=False, widget=forms.FileInput({"accept": ".zip"}))
    starts = Day(
        label="First day of term", required=False, help_text="Dates are laid out, or moved, from this day."
    )
    weeks = forms.IntegerField(
        label="Weeks in the term",
        min_value=1,
        max_value=104,
        initial=TermDates.weeks,
        required=False,
        help_text="A course with no dates has its assignments spread over these.",
    )
    started = Day(
        label="First day of the old term",
        required=False,
        help_text="Dates move by whole weeks. Without this, the earliest one falls in the new first week.",
    )
    zone = forms.ChoiceField(label="Time zone", required=False)
    slug = forms.RegexField(
        rf"\A{SLUG}\Z",
        label="Address",
        max_length=80,
        required=False,
        strip=True,
        help_text="Letters, digits and hyphens, as in /courses/ADDRESS/. By default, made from the title.",
    )

    def __init__(self, *arguments: Any, own: dict[str, Course], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.label_suffix = ""
        self.fields["origin"].choices = [  # type: ignore[attr-defined]
            ("bundled", "A copy of the course that comes with Foldwise"),
            *((key, f"A copy of “{course.title}”, without its people") for key, course in own.items()),
            ("zip", "A zip of a course's files"),
            ("empty", "Nothing: an empty course"),
        ]
        zones = [
            ("", "As in the original, or UTC"),
            *((zone, zone) for zone in sorted(available_timezones())),
        ]
        self.fields["zone"].choices = zones  # type: ignore[attr-defined]


def new_course(request: Request) -> HttpResponse:
    if not request.user.has_perm("courses.add_course"):
        raise Http404
    taught = request.user.memberships.filter(role=Member.Role.INSTRUCTOR, dropped=False).select_related(
        "course"
    )
    own = {f"copy-{member.course.slug}": member.course for member in taught}
    initial = {"origin": key} if (key := f"copy-{request.GET.get('copy')}") in own else {}
    form = NewCourse(request.POST or None, request.FILES or None, own=own, initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        slug = given["slug"] or free_slug(given["title"], Course.objects.values_list("slug", flat=True))
        term = TermDates(given["starts"], given["started"], given["weeks"] or TermDates.weeks)
        try:
            if given["origin"] == "bundled" and not term.starts:
                raise Refused("Give the first day of term, so that the exams have dates and their keys wait.")
            origin = _origin(request, given["origin"], slug, own)
            create_course(request.user, slug, given["title"], given["zone"], origin, term)
        except Refused as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The course is a draft. Students cannot see it until you publish it.")
            return redirect("edit", slug)
    return render(request, "authoring/new.html", {"form": form}, status=400 if form.errors else 200)


def _origin(request: Request, choice: str, slug: str, own: dict[str, Course]) -> Origin:
    if course := own.get(choice):
        draft = draft_of(course)
        return Origin(f"Copy “{course.title}”", draft.manifest, tuple(draft.guarded), was_taught=True)
    if choice == "bundled":
        folder = on_disk(BUNDLED)
        return Origin(
            "Copy the bundled course", keep_all({path: folder.read(path) for path in folder.manifest})
        )
    if choice == "zip":
        return Origin("Upload a zip", stored_as(slug, unzipped(uploaded(request).read())[0]))
    return Origin("Start the course", {})


new_course.max_upload_mb = MAX_FILE_MB  # type: ignore[attr-defined]
