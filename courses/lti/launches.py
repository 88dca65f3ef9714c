"""Checking a launch: OpenID Connect's login, and the signed token that answers it.

The token is checked here and not by the library's `MessageLaunch`, which needs a cookie that a browser
withholds between sites, lets a launch be replayed, and allows for no difference between clocks.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import jwt
from django.core import signing
from django.core.cache import cache
from django.db import IntegrityError, transaction
from django.utils import timezone
from pydantic import ValidationError
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from courses.lti.calls import LimitedSession, reading_answers
from courses.lti.claims import Claims
from courses.models.lti import Launch, Platform
from exercises.submissions import Refused

# From the login to the token; and from the token to the last page that asks something.
LOGIN_LIFETIME = timedelta(minutes=10)
LIFETIME = timedelta(minutes=30)
CLOCK_SLACK = timedelta(minutes=1)
KEYS_KEPT_SECONDS = 3600
MOST_UNKNOWN_DEPLOYMENTS = 10
AGAIN = "Go back to your LMS and open the link again."

_SALT = "lti state"
_BAD_SIGNATURE = "The launch's signature is not the LMS's."
_TOKEN_FAULTS: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: _BAD_SIGNATURE,
    jwt.InvalidAlgorithmError: _BAD_SIGNATURE,
    jwt.InvalidIssuerError: "The launch's issuer is not the LMS at which it began.",
    jwt.InvalidAudienceError: "The launch's audience is another tool than this site.",
    jwt.ExpiredSignatureError: f"The launch is too old. {AGAIN}",
    jwt.ImmatureSignatureError: "The launch is dated in the future. The LMS's clock or this site's is wrong.",
}


def platform_for(login: Mapping[str, Any]) -> Platform:
    """Return the platform that a login names. It may leave out the client ID if its issuer has only one."""
    if not (login.get("iss") and login.get("login_hint")):
        raise Refused("This address is for an LMS to open. Use the link in your course there.", 400)
    found = [
        each
        for each in Platform.objects.all()
        if each.issuer == login["iss"] and login.get("client_id") in (None, "", each.client_id)
    ]
    if len(found) != 1:
        raise Refused("This LMS's issuer and client ID are not registered here. Tell your administrator.")
    return found[0]


def begin(platform: Platform, login: Mapping[str, Any], launch_url: str) -> tuple[str, str]:
    """Return the address at which the platform signs a launch, and that launch's nonce. Nothing is stored."""
    nonce = secrets.token_hex(16)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": signing.dumps([platform.pk, nonce], salt=_SALT),
        "nonce": nonce,
    } | {name: login[name] for name in ("login_hint", "lti_message_hint") if name in login}
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}", nonce


def accept(state: str, token: str) -> Launch:
    """Check a platform's answer to `begin`, and store it. Raise `Refused` with the first fault."""
    platform, nonce = _read_state(state)
    body = _verified(platform, token)
    if body["nonce"] != nonce:
        raise Refused(f"The launch does not answer the state that came with it. {AGAIN}")
    claims = _claims_in(body)
    if claims.deployment not in platform.deployments:
        others = [each for each in platform.unknown_deployments if each != claims.deployment]
        platform.unknown_deployments = [claims.deployment, *others][:MOST_UNKNOWN_DEPLOYMENTS]
        platform.save(update_fields=["unknown_deployments"])
        raise Refused(
            f"The deployment “{claims.deployment}” of {platform} has not been accepted here. "
            "This site's administrator can accept it under Site administration, LMS."
        )
    try:
        with transaction.atomic():
            return platform.launches.create(nonce=nonce, claims=claims.model_dump())
    except IntegrityError:
        raise Refused(f"This launch has been used already. {AGAIN}") from None


def unused(key: str) -> tuple[Launch, Claims]:
    recent = Launch.objects.filter(made_at__gt=timezone.now() - LIFETIME).select_related("platform")
    launch = recent.filter(key=key.replace("\0", "")).first()
    if not (launch and launch.claims):
        raise Refused(f"This launch has been used already, or is too old. {AGAIN}", 404)
    return launch, Claims.model_validate(launch.claims)


def use_up(launch: Launch) -> None:
    Launch.objects.filter(pk=launch.pk).update(claims=None)


def delete_old_launches() -> None:
    if (old := Launch.objects.filter(made_at__lt=timezone.now() - LIFETIME)).exists():
        old.delete()


def _read_state(state: str) -> tuple[Platform, str]:
    try:
        key, nonce = signing.loads(state, salt=_SALT, max_age=LOGIN_LIFETIME)
        return Platform.objects.get(pk=key), nonce
    except signing.SignatureExpired:
        raise Refused(f"The launch is too old. {AGAIN}") from None
    except (signing.BadSignature, Platform.DoesNotExist):
        raise Refused(f"The launch's state did not come from this site. {AGAIN}") from None


def _verified(platform: Platform, token: str) -> dict[str, Any]:
    try:
        body = jwt.decode(
            token,
            _public_key(platform, jwt.get_unverified_header(token).get("kid")),
            algorithms=["RS256"],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCK_SLACK,
            options={"require": ["exp", "iat", "nonce"], "verify_sub": False},
        )
        if body.get("azp", platform.client_id) != platform.client_id:
            raise jwt.InvalidAudienceError
    except jwt.PyJWTError as error:
        raise Refused(
            _TOKEN_FAULTS.get(type(error), f"The launch's token cannot be read: {error}.")
        ) from None
    return body


def _public_key(platform: Platform, key_id: str | None) -> Any:
    """Return one of the platform's keys. One that is new to us makes us fetch them, at most every 10 s."""
    name = f"lti-keys-{platform.pk}"
    url, keys = cache.get(name, ("", {}))
    if url != platform.keys_url or (key_id not in keys and cache.add(f"{name}-fetched", True, 10)):
        with LimitedSession() as session, reading_answers():
            keys = {each.get("kid"): each for each in session.get(platform.keys_url).json()["keys"]}
        cache.set(name, (platform.keys_url, keys), KEYS_KEPT_SECONDS)
    if key_id not in keys:
        raise jwt.InvalidSignatureError
    return jwt.PyJWK(keys[key_id], "RS256").key


def _claims_in(body: dict[str, Any]) -> Claims:
    validators = [ResourceMessageValidator(), DeepLinkMessageValidator()]
    try:
        if not any(each.can_validate(body) and each.validate(body) for each in validators):
            raise LtiException("This site takes only links and the picker")
        claims = Claims.model_validate(body | {"person": body})
    except (LtiException, AttributeError) as error:
        raise Refused(f"The launch is not one that LTI 1.3 describes: {error}.", 400) from None
    except ValidationError as error:
        raise Refused(f"The launch's “{error.errors()[0]['loc'][-1]}” cannot be read.", 400) from None
    if not claims.deployment:
        raise Refused("The launch names no deployment.", 400)
    if not claims.context:
        raise Refused("Open Foldwise from inside a course of your LMS.", 400)
    return claims
