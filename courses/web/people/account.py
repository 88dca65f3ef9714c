"""The account page, and the ways of signing in that allauth does not provide."""

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from allauth.socialaccount.models import SocialAccount, SocialApp
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from courses.exams.room import require_room_while_sitting
from courses.models import User
from courses.people import administration, links
from courses.people.campus_provider import CampusProvider
from courses.people.personal_data import export_person
from courses.people.tokens import new_token
from courses.web.http import Request, address_of
from courses.web.people.forms import NameForm, PasswordForm, SetupForm
from exercises.submissions import Refused


@never_cache
def account(request: Request) -> HttpResponse:
    user, token = request.user, None
    from_roster = user.memberships.filter(identity__name=user.name).exists()
    naming = NameForm(request.POST if "name" in request.POST else None, initial={"name": user.name})
    if naming.is_valid():
        if from_roster:
            raise Refused("Your name is from a course's roster. Ask its instructor to change it there.")
        User.objects.filter(pk=user.pk).update(name=naming.cleaned_data["name"])
        messages.success(request, "Your name is changed.")
        return redirect("account")
    if request.POST.get("tokens") == "new":
        token = new_token(user, request.POST.get("token_name", ""))
    context = {
        "token": token,
        "tokens": user.tokens.order_by("made_at"),
        "naming": None if from_roster else naming,
        "connected": SocialAccount.objects.filter(user=user).exists(),
    }
    return render(request, "people/account.html", context)


@require_POST
def revoke_token(request: Request) -> HttpResponse:
    for token in request.user.tokens.all():
        if token.digest == request.POST.get("token"):
            token.delete()
            messages.success(request, f"The token{f' “{token.name}”' if token.name else ''} no longer works.")
    return redirect("account")


def data_of(user: User) -> FileResponse:
    return FileResponse(export_person(user), as_attachment=True, filename=f"foldwise-{user.username}.zip")


@require_POST
def own_data(request: Request) -> FileResponse:
    require_room_while_sitting(request.user, address_of(request))
    if not ratelimit.consume(request, action="export"):
        raise Refused("You have just taken several copies. Try again in ten minutes.", 429)
    return data_of(request.user)


def _sign_in(request: HttpRequest, user: User, then: str) -> HttpResponse:
    logout(request)
    return perform_login(request, user, redirect_url=reverse(then))


@login_not_required
@never_cache
def sign_in_link(request: HttpRequest, code: str) -> HttpResponse:
    """Let a link's holder choose a password.

    A GET does not use it up, as a mail program may fetch it first.
    """
    if not (link := links.link_with(code)):
        return render(request, "people/link_ended.html", {"days": links.LIFETIME.days}, status=404)
    form = PasswordForm(request.POST or None, link.user)
    if form.is_valid():
        links.use_link(link, form.cleaned_data["password"])
        get_adapter().lift_lockout(link.user)
        return _sign_in(request, link.user, "home")
    return render(request, "people/welcome.html", {"form": form, "person": link.user})


@login_not_required
@never_cache
def setup(request: HttpRequest, key: str) -> HttpResponse:
    form = SetupForm(request.POST or None)
    with transaction.atomic():
        administration.require_setup_key(key)
        if not form.is_valid():
            return render(request, "people/setup.html", {"form": form})
        given = {name: form.cleaned_data[name] for name in ("username", "name", "password")}
        user = User.objects.create_user(**given, is_superuser=True)
    return _sign_in(request, user, "site")


@login_not_required
def campus_login(request: HttpRequest) -> HttpResponse:
    """Call allauth's view, and handle the error that it raises when the provider is down."""
    try:
        return oidc.login(request, "campus")
    except OSError as error:
        raise Refused("The campus's sign-in service did not answer. Try again shortly.", 503) from error


@login_not_required
def campus_callback(request: HttpRequest) -> HttpResponse:
    try:
        return OAuth2CallbackView.adapter_view(CampusProvider(request, "campus"))(request)
    except SocialApp.DoesNotExist:
        raise Http404 from None
