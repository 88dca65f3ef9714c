from django.conf import settings
from django.http import HttpRequest


def sign_in_options(_request: HttpRequest) -> dict[str, object]:
    """Tell templates whether the site sends mail, and what its campus sign-in is called."""
    apps: list[dict[str, object]] = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"]
    return {"sends_mail": settings.SENDS_MAIL, "campus": apps[0]["name"] if apps else ""}
