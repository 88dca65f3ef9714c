"""Describing this site to a platform, and storing what the platform says of itself."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from pydantic import AliasPath, Field
from pylti1p3.dynamic_registration import DynamicRegistration

from courses.lti import scopes
from courses.lti.calls import LimitedSession, PlatformError, is_safe_url, reading_answers
from courses.lti.claims import Identifier, Lenient, Url
from courses.models.lti import Platform, PlatformInvitation
from exercises.submissions import Refused

INVITATION_LIFETIME = timedelta(days=7)
NAME = "Foldwise"
DESCRIPTION = "Auto-graded machine-learning exercises, notebooks, quizzes and competitions"
# Ends the picker's address. A login shows no more than that of what is being launched.
PICKER_QUERY = "picker=1"
CANVAS = {
    "name": "Canvas",
    "issuer": "https://canvas.instructure.com",
    "auth_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
    "token_url": "https://sso.canvaslms.com/login/oauth2/token",
    "keys_url": "https://sso.canvaslms.com/api/lti/security/jwks",
}
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
_CANVAS_PICKERS = ("link_selection", "assignment_selection", "module_index_menu_modal")


@dataclass(frozen=True)
class Tool:
    """This site's addresses."""

    origin: str

    @property
    def domain(self) -> str:
        return urlsplit(self.origin).netloc

    @property
    def login_url(self) -> str:
        return self.origin + reverse("lti-login")

    @property
    def launch_url(self) -> str:
        return self.origin + reverse("lti-launch")

    @property
    def picker_url(self) -> str:
        return f"{self.launch_url}?{PICKER_QUERY}"

    @property
    def keys_url(self) -> str:
        return self.origin + reverse("lti-keys")


def canvas_configuration(tool: Tool) -> dict[str, Any]:
    """Return the JSON from which Canvas makes a developer key."""
    picker = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": tool.picker_url}
    link = {"message_type": "LtiResourceLinkRequest", "target_link_uri": tool.launch_url}
    placements = [{"placement": name, "selection_height": 600, **picker} for name in _CANVAS_PICKERS]
    placements.append(
        {"placement": "course_navigation", "windowTarget": "_blank", "default": "disabled", **link}
    )
    return {
        "title": NAME,
        "description": DESCRIPTION,
        "oidc_initiation_url": tool.login_url,
        "target_link_uri": tool.launch_url,
        "public_jwk_url": tool.keys_url,
        "scopes": scopes.ALL,
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": tool.domain,
                "privacy_level": "public",
                "settings": {"text": NAME, "placements": placements},
            }
        ],
    }


def invitations() -> QuerySet[PlatformInvitation]:
    return PlatformInvitation.objects.filter(made_at__gt=timezone.now() - INVITATION_LIFETIME)


@transaction.atomic
def invite() -> None:
    """Make the address at which a platform can register, and end the one before it."""
    PlatformInvitation.objects.all().delete()
    PlatformInvitation.objects.create()


def register(tool: Tool, invitation: PlatformInvitation, configuration_url: str, token: str) -> Platform:
    """Register with the platform whose OpenID configuration is at this address, and use the invitation up."""
    with reading_answers():
        platform = _Registering(tool, configuration_url, token).register()
    assert isinstance(platform, Platform)
    if not all(map(is_safe_url, (platform.auth_url, platform.token_url, platform.keys_url))):
        raise PlatformError("The LMS gave an address that does not begin with https://.")
    try:
        with transaction.atomic():
            if not invitations().filter(pk=invitation.pk).delete()[0]:
                raise Refused("This address has just been used.", 409)
            platform.save()
    except IntegrityError:
        raise Refused("An LMS with that issuer and client ID is registered already.", 409) from None
    return platform


class _Answers(Lenient):
    """A platform's OpenID configuration, together with its answer to the registration."""

    issuer: Identifier
    authorization_endpoint: Url
    token_endpoint: Url
    jwks_uri: Url
    authorization_server: Url = ""
    product: Identifier = Field("LMS", validation_alias=AliasPath(_PLATFORM, "product_family_code"))
    client_id: Identifier = Field(validation_alias=AliasPath("answer", "client_id"))
    deployment: Identifier = Field("", validation_alias=AliasPath("answer", _TOOL, "deployment_id"))


class _Registering(DynamicRegistration):
    def __init__(self, tool: Tool, configuration_url: str, token: str) -> None:
        self.tool, self.configuration_url, self.token = tool, configuration_url, token

    def get_request_session(self) -> LimitedSession:
        return LimitedSession()

    def get_openid_configuration_endpoint(self) -> str:
        return self.configuration_url

    def get_registration_token(self) -> Any:
        return self.token or None

    def lti_registration_data(self) -> dict[str, Any]:
        tool = self.tool
        picker = {"type": "LtiDeepLinkingRequest", "target_link_uri": tool.picker_url, "label": NAME}
        canvas = [f"https://canvas.instructure.com/lti/{name}" for name in _CANVAS_PICKERS]
        return {
            "application_type": "web",
            "response_types": self.response_types,
            "grant_types": self.grant_types,
            "token_endpoint_auth_method": "private_key_jwt",
            "client_name": NAME,
            "logo_uri": tool.origin + static("icon.svg"),
            "initiate_login_uri": tool.login_url,
            "redirect_uris": [tool.launch_url],
            "jwks_uri": tool.keys_url,
            "scope": " ".join(scopes.ALL),
            _TOOL: {
                "domain": tool.domain,
                "description": DESCRIPTION,
                "target_link_uri": tool.launch_url,
                "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
                "messages": [picker | {"placements": ["ContentArea", *canvas]}],
                "https://canvas.instructure.com/lti/privacy_level": "public",
            },
        }

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> Platform:
        said = _Answers.model_validate(openid_configuration | {"answer": openid_registration})
        # Canvas names a bare host here, and yet wants its token address as the audience.
        audience = said.authorization_server if "://" in said.authorization_server else ""
        return Platform(
            name=f"{said.product.title()} at {urlsplit(self.configuration_url).hostname}"[:200],
            issuer=said.issuer,
            client_id=said.client_id,
            auth_url=said.authorization_endpoint,
            token_url=said.token_endpoint,
            keys_url=said.jwks_uri,
            token_audience=audience,
            deployments=[said.deployment] if said.deployment else [],
        )
