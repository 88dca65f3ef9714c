"""The site's own key pair, which is made when it is first needed."""

from collections.abc import Mapping
from typing import Any

from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from courses.models.lti import Platform, ToolKey

KEY_BITS = 2048


def _tool_key() -> ToolKey:
    if key := ToolKey.objects.first():
        return key
    private, public = generate_key_pair(KEY_BITS)
    return ToolKey.objects.get_or_create(pk=1, defaults={"private": private, "public": public})[0]


def public_keys() -> list[Mapping[str, Any]]:
    return [Registration.get_jwk(_tool_key().public)]


def registration_of(platform: Platform) -> Registration:
    """Return the platform and the site's keys, in the form that the LTI library takes."""
    key = _tool_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.token_audience)
        .set_tool_private_key(key.private)
        .set_tool_public_key(key.public)
    )
