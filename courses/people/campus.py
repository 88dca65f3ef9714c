"""Campus sign-in: which account someone gets, once the provider has said who they are.

Only an `Alias` joins them to an account. The username and address of an account that someone registered
prove nothing, so its owner connects it from their account page.
"""

from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse

from courses.identity.rows import is_address, name_words
from courses.models import User
from courses.people.accounts import Newcomer, add_aliases, create_accounts, end_access
from courses.people.campus_provider import ANY_TENANT

ENTRA_HOSTS = {"login.microsoftonline.com", "login.microsoftonline.us", "sts.windows.net"}
# The tenant of Microsoft accounts that people make for themselves.
PERSONAL_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad"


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
    """Return the person with only those handles that they cannot have chosen for themselves."""
    data, settings = sociallogin.account.extra_data, sociallogin.provider.app.settings
    token, userinfo = data.get("id_token", {}), data.get("userinfo", {})
    claims = token | {name: value for name, value in userinfo.items() if value not in (None, "")}
    name = str(
        claims.get("name") or f"{claims.get('given_name', '')} {claims.get('family_name', '')}"
    ).strip()
    domains, any_tenant = settings["domains"], sociallogin.state.get(ANY_TENANT, False)
    is_entra_member = _is_entra_member(token)

    claim = settings["username_claim"] or ("preferred_username" if is_entra_member else "")
    login, email = str(claims.get(claim) or "").lower(), _verified_address(token, userinfo)
    if any_tenant:
        # Anyone can start a tenant, and say what they like in it but for its domain.
        login, email = login if is_entra_member and _username_in(login, domains) else "", ""
    if is_entra_member and not (domains or any_tenant):
        domains = [login.rpartition("@")[2]]
        if not _is_listed_as(_username_in(login, domains), name):
            domains = []
    usernames = [_username_in(each, domains) for each in (login, email)]
    handles = [each for each in dict.fromkeys([login, email, *usernames]) if 0 < len(each) <= 254]
    address = email or (login if is_address(login) else "")
    return Newcomer(login or email or name.replace(" ", "."), name, address[:254], handles)


def _verified_address(*sources: dict[str, Any]) -> str:
    """Return an address that the ID token or the user's details call verified. Neither need have both."""
    addresses = [str(each["email"]).lower() for each in sources if each.get("email")]
    for source in reversed(sources):
        if source.get("email_verified") in (True, "true") and addresses:
            return str(source.get("email") or addresses[0]).lower()
    return ""


def _is_entra_member(token: dict[str, Any]) -> bool:
    """Return whether a tenant of Microsoft Entra gave this person their name, as it does not a guest."""
    issuer, tenant = str(token.get("iss", "")), token.get("tid")
    is_entra = tenant not in (None, PERSONAL_ACCOUNTS) and urlsplit(issuer).hostname in ENTRA_HOSTS
    return is_entra and token.get("idp", issuer) == issuer


def _username_in(address: str, domains: list[str]) -> str:
    username, _, domain = address.rpartition("@")
    return username if domain in domains else ""


def _is_listed_as(username: str, name: str) -> bool:
    """Return whether no roster gave this username to someone of another name, as in another domain."""
    words = {*name_words(name)}
    listed = [
        {*name_words(each)} for each in User.objects.filter(aliases=username).values_list("name", flat=True)
    ]
    return all(each <= words or words <= each for each in listed)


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
    alike = [*person.handles, *(handle.partition("@")[0] for handle in person.handles)]
    if User.objects.filter(Q(username__in=alike) | Q(email__in=alike)).exists():
        messages.warning(
            request,
            "This is a new account, as nothing proves that an older one with your username or address is "
            "yours. If it is, sign out, sign in with its password or link, and connect it on your "
            "account page.",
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
