"""Middleware that takes the client's address and scheme from trusted proxies only."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse


@lru_cache(maxsize=4096)
def _address(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        found = ip_address(text.strip())
        return getattr(found, "ipv4_mapped", None) or found
    return None


def _is_proxy(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in network for network in settings.PROXIES)


class Forwarded:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        meta = request.META
        scheme = meta.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip()
        if _is_proxy(client := _address(meta.get("REMOTE_ADDR", ""))):
            # Each proxy adds on the right the address that it saw. Further left is the client's own claim.
            hops = meta.get("HTTP_X_FORWARDED_FOR", "").split(",")
            while _is_proxy(client) and hops and (hop := _address(hops.pop())):
                client = hop
            meta["REMOTE_ADDR"] = str(client)
            if scheme in ("http", "https"):
                meta["wsgi.url_scheme"] = scheme
        elif scheme == "https" and settings.SECURE_SSL_REDIRECT:
            # Without this refusal, the request would be redirected to HTTPS for ever.
            message = f"This request came through a proxy at {client}, which is not in FOLDWISE_PROXIES."
            return HttpResponse(message, "text/plain", 400)
        return self.get_response(request)
