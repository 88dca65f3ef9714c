"""Campus sign-in: which account someone gets, once the provider has said who they are.

Only an `Alias` joins them to an account. The username and address of an account that someone registered
prove nothing, so its owner connects it from their account page.
"""

from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse

from courses.models import User
from courses.people.accounts import Newcomer, add_aliases, create_accounts, end_access


class Campus(DefaultSocialAccountAdapter):
    @transaction.atomic
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        person = _described(sociallogin)
        if sociallogin.state.get("process") == "connect":
            if isinstance(request.user, User):
                _before_connecting(request.user, sociallogin, person)
        elif not sociallogin.is_existing:
            user = _claim_rostered_account(request, person) or _create(request, person)
            add_aliases({user: person.handles})
            sociallogin.connect(request, user)

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")


def _described(sociallogin: Any) -> Newcomer:
    data = sociallogin.account.extra_data
    claims = data.get("id_token", {}) | data.get("userinfo", {})
    username = str(claims.get(sociallogin.provider.app.settings["username_claim"]) or "").lower()
    email = next((each.email.lower() for each in sociallogin.email_addresses if each.verified), "")
    name = claims.get("name") or f"{claims.get('given_name', '')} {claims.get('family_name', '')}".strip()
    handles = [handle for handle in (username, email) if 0 < len(handle) <= 254]
    return Newcomer(username or email or name.replace(" ", "."), name, email[:254], handles)


def _claim_rostered_account(request: HttpRequest, person: Newcomer) -> User | None:
    # An account that has a campus identity already is that person's, even if their address is reused.
    unjoined = User.objects.filter(socialaccount__isnull=True, is_active=True)
    if user := unjoined.filter(aliases__in=person.handles).order_by("pk").first():
        if user.has_usable_password():
            messages.info(
                request, "From now on you sign in this way. Your password and API tokens have ended."
            )
        # Whoever held its sign-in link may not have been this person.
        end_access(user)
    return user


def _create(request: HttpRequest, person: Newcomer) -> User:
    if User.objects.filter(Q(username__in=person.handles) | Q(email__in=person.handles)).exists():
        messages.warning(
            request,
            "This is a new account, as nothing proves that an older one with your username or address is "
            "yours. If it is, sign out, sign in with its password, and connect it on your account page.",
        )
    return create_accounts([person])[0]


def _before_connecting(user: User, sociallogin: Any, person: Newcomer) -> None:
    """Prepare to connect a campus identity, deleting any empty account that it made on an earlier sign-in."""
    if sociallogin.is_existing and (other := sociallogin.user) != user:
        if other.memberships.exists() or other.has_usable_password() or other.has_perm("courses.add_course"):
            return
        sociallogin.account.user = sociallogin.user = user
        sociallogin.account.save()
        other.delete()
    add_aliases({user: person.handles})
