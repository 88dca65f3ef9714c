"""The administrator's pages."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Prefetch, Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courses.identity.rows import row_from
from courses.models import Course, Member, User
from courses.people import administration, enrolment, links
from courses.people.accounts import Newcomer, create_accounts
from courses.people.administration import require_administrator
from courses.people.corrections import edit_account
from courses.people.erasure import erase_person
from courses.people.merging import merge_accounts, preview_merge
from courses.web.http import Request
from courses.web.paging import page_of, searched
from courses.web.people.account import data_of
from courses.web.people.forms import AccountForm
from courses.web.people.link_sheets import one_link_response, waiting_links_response
from courses.web.shown import fingerprint, require_shown
from exercises.submissions import Refused
from grader.results import Unreadable

MOST_CHANGES = 50


def site(request: Request) -> HttpResponse:
    require_administrator(request.user)
    creators = administration.course_creation().user_set.filter(pk=OuterRef("pk"))
    users = User.objects.filter(is_active=True).annotate(creates=Exists(creators))
    instructors = Member.objects.filter(role=Member.Role.INSTRUCTOR, dropped=False).select_related("user")
    courses = Course.objects.annotate(
        size=Count("members", filter=Q(members__dropped=False)),
        waiting=Count("members", filter=Q(members__in=links.waiting())),
    ).prefetch_related(Prefetch("members", instructors, "instructors"))
    listed = searched(request, users, ["name", "username", "email"])
    context = {
        "page": page_of(request, listed.order_by("-is_superuser", "-creates", "name", "username")),
        "courses": courses.order_by("title"),
    }
    return render(request, "people/site.html", context)


@require_POST
def new_account(request: Request) -> HttpResponse:
    require_administrator(request.user)
    try:
        row = row_from({field: request.POST.get(field, "") for field in ("name", "username", "email")})
    except Unreadable as error:
        raise Refused(str(error), 400) from None
    if User.objects.filter(Q(username=row.key) | Q(aliases__in=row.handles)).exists():
        raise Refused("An account already has that username or address. Search for it.", 409)
    [user] = create_accounts([Newcomer.of(row)])
    return redirect("site-person", user.pk)


@require_POST
def course_links(request: Request, course: str) -> HttpResponse:
    require_administrator(request.user)
    return waiting_links_response(request, get_object_or_404(Course, slug=course))


def _person_for(request: Request, person: int) -> User:
    require_administrator(request.user)
    return get_object_or_404(User, pk=person, is_active=True)


def _may_create_courses(user: User) -> bool:
    return user.user_permissions.contains(administration.course_creation())


def _details_of(user: User) -> dict[str, str]:
    aliases = ", ".join(user.aliases.order_by("pk").values_list("pk", flat=True))
    return {"name": user.name, "username": user.username, "email": user.email, "aliases": aliases}


def person(request: Request, person: int) -> HttpResponse:
    return _person_page(request, _person_for(request, person))


def _person_page(request: Request, user: User, form: AccountForm | None = None) -> HttpResponse:
    details = _details_of(user)
    context = {
        "person": user,
        "details": details,
        "form": form or AccountForm(initial=details, label_suffix=""),
        "changes": user.account_changes.select_related("made_by").order_by("-pk")[:MOST_CHANGES],
        "is_vouched": user.aliases.exists(),
        "creates": _may_create_courses(user),
        "members": user.memberships.select_related("course").order_by("course__title"),
        "courses": Course.objects.order_by("title"),
    }
    return render(request, "people/person.html", context, status=400 if form else 200)


@require_POST
@transaction.atomic
def edit(request: Request, person: int) -> HttpResponse:
    user, form = _person_for(request, person), AccountForm(request.POST, label_suffix="")
    require_shown(request, "The account has changed.", _details_of(user))
    if form.is_valid():
        try:
            edit_account(user, request.user, **form.cleaned_data)
        except Refused as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The account is saved.")
            return redirect("site-person", person)
    return _person_page(request, user, form)


@require_POST
def merge(request: Request, person: int) -> HttpResponse:
    """Show what merging another account into this one would do and, once that is confirmed, do it."""
    user, typed = (
        _person_for(request, person),
        request.POST.get("other", "").replace("\0", "").strip().lower(),
    )
    others = User.objects.filter(is_active=True).exclude(pk=user.pk)
    found = list(others.filter(username=typed) or others.filter(email=typed).exclude(email="")[:2])
    try:
        if len(found) != 1:
            raise Refused(f"No one other account has the username or address “{typed[:150]}”.")
        if (other := found[0]) == request.user:
            raise Refused("Your own account would end. Merge the other into it, from its page.")
        with transaction.atomic():
            preview = preview_merge(user, other, request.user)
            key = fingerprint(user.pk, other.pk, preview.facts)
            if request.POST.get("confirmed") == key:
                merge_accounts(user, other, request.user)
                messages.success(request, f"{other.username} has been merged into {user.username}.")
                return redirect("site-person", person)
    except Refused as error:
        messages.error(request, f"Nothing was merged. {error}")
        return redirect("site-person", person)
    context = {"person": user, "other": other, "preview": preview, "key": key}
    return render(request, "people/merge.html", context | {"is_outdated": "confirmed" in request.POST})


@require_POST
@transaction.atomic
def rights(request: Request, person: int) -> HttpResponse:
    user = _person_for(request, person)
    require_shown(request, f"What {user} may do has changed.", _may_create_courses(user), user.is_superuser)
    administration.set_administrator(user, "administrator" in request.POST)
    administration.set_may_create_courses(user, "creates" in request.POST)
    messages.success(request, f"What {user} may do has been saved.")
    if user == request.user and not user.is_superuser:
        return redirect("home")
    return redirect("site-person", person)


@require_POST
def teach(request: Request, person: int) -> HttpResponse:
    user = _person_for(request, person)
    course = get_object_or_404(Course, slug=request.POST.get("course", "").replace("\0", ""))
    enrolment.make_instructor(course, user)
    messages.success(request, f"{user} is now an instructor of {course.title}.")
    return redirect("site-person", person)


@require_POST
def link(request: Request, person: int) -> HttpResponse:
    return one_link_response(request, _person_for(request, person))


@require_POST
def export(request: Request, person: int) -> FileResponse:
    return data_of(_person_for(request, person))


@require_POST
def erase(request: Request, person: int) -> HttpResponse:
    user = _person_for(request, person)
    if user == request.user:
        raise Refused("Your own account is for another administrator to erase.")
    if request.POST.get("username", "").strip().lower() != user.username.lower():
        messages.error(request, "That is not their username, so nothing was erased.")
        return redirect("site-person", person)
    erase_person(user)
    messages.success(request, "The account and its data have been erased.")
    return redirect("site")
