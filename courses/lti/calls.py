"""Every call to a platform. Each ends in time, and whatever goes wrong is raised as `PlatformError`."""

import re
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from django.conf import settings
from django.utils.html import strip_tags
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse

from courses.lti.keys import registration_of
from courses.models.lti import MAX_URL, Platform
from exercises.submissions import Refused

TIMEOUT_SECONDS = 10
# For all the pages of one list.
LIST_SECONDS = 120
MAX_ANSWER_MB = 20
_BUSY = (429, 502, 503, 504)

# Access tokens and when they end, by token address, client ID and scopes.
_tokens: dict[tuple[str, str, str], tuple[str, float]] = {}


class PlatformError(Refused):
    """The platform could not be reached or understood, so other calls would fare no better."""

    def __init__(self, message: str) -> None:
        super().__init__(message, 502)


class Rejected(PlatformError):
    """The platform turned down this one request."""


def is_safe_url(url: str) -> bool:
    """Return whether it is an HTTPS address. A site without HTTPS may also use HTTP on its own machine."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1") and not settings.SECURE_SSL_REDIRECT
    is_allowed = parts.scheme == "https" or (parts.scheme == "http" and is_local)
    return is_allowed and bool(parts.hostname) and url.isprintable() and len(url) <= MAX_URL


class LimitedSession(requests.Session):
    """Limits the whole time and size of each answer, and follows no redirect."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = "Foldwise"

    def request(self, method: str, url: str, *_: Any, **options: Any) -> requests.Response:  # type: ignore[override]
        if not is_safe_url(url):
            raise PlatformError("The LMS gave an address that does not begin with https://.")
        options |= {"timeout": TIMEOUT_SECONDS, "allow_redirects": False, "stream": True}
        answer: Future[requests.Response] = Future()

        def fetch() -> None:
            try:
                with requests.Session.request(self, method, url, **options) as response:
                    response._content = _read(response, answer)
                answer.set_result(response)
            except Exception as error:
                if not answer.cancelled():
                    answer.set_exception(error)

        # In a thread, as the timeout of `requests` covers neither a name's lookup nor an answer that drips.
        threading.Thread(target=fetch, daemon=True).start()
        host = urlsplit(url).hostname
        try:
            response = answer.result(TIMEOUT_SECONDS)
        except (TimeoutError, requests.Timeout):
            answer.cancel()
            raise PlatformError(f"{host} did not answer within {TIMEOUT_SECONDS} s.") from None
        except requests.exceptions.SSLError:
            raise PlatformError(f"The certificate of {host} could not be verified.") from None
        except requests.RequestException:
            raise PlatformError(f"{host} could not be reached.") from None
        if 300 <= response.status_code < 400:
            raise PlatformError(f"{host} answered with a redirect, which is not followed.")
        return response


def _read(response: requests.Response, answer: Future[requests.Response]) -> bytes:
    content = bytearray()
    for piece in response.iter_content(1 << 16):
        content += piece
        if len(content) > MAX_ANSWER_MB << 20 or answer.cancelled():
            raise PlatformError(f"The LMS's answer was over {MAX_ANSWER_MB} MB.")
    return bytes(content)


def _described(response: requests.Response) -> str:
    text = response.content[:2000].decode(errors="replace")
    # Canvas nests its message, Moodle gives a reason, and OAuth has a description.
    found = re.search(r'"(?:message|reason|error_description)"\s*:\s*"((?:[^"\\]|\\.)*)', text)
    said = strip_tags(found[1] if found else text)
    if not any(map(str.isalpha, said)):
        # Moodle refuses a score with an empty list. Its status line has the reason, and then the score again.
        said = (response.reason or "").partition("{")[0]
    said = " ".join(said.replace("\0", "").split())[:200].rstrip(".")
    return f"The LMS answered {response.status_code}{f': {said}' if said else ''}."


@contextmanager
def reading_answers() -> Iterator[None]:
    """Turn the library's errors, and an answer of the wrong shape, into `PlatformError`."""
    try:
        yield
    except LtiServiceException as error:
        response = error.response
        # Canvas throttles with a 403.
        is_busy = response.status_code in _BUSY or b"Rate Limit Exceeded" in response.content
        is_general = is_busy or response.ok or response.status_code == 401
        raise (PlatformError if is_general else Rejected)(_described(response)) from error
    except (LtiException, AssertionError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise PlatformError("The LMS's answer was not in the form that LTI describes.") from error


class Connector(ServiceConnector):
    """Calls one platform's services over one connection. Use it in a `with` block."""

    def __init__(self, platform: Platform) -> None:
        super().__init__(registration_of(platform), LimitedSession())
        self._client = platform.token_url, platform.client_id

    def __enter__(self) -> "Connector":
        return self

    def __exit__(self, *_: object) -> None:
        self._requests_session.close()

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, ends = _tokens.get((*self._client, scope_key), (None, 0))
        return token if time.time() < ends else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        _tokens[*self._client, scope_key] = access_token, time.time() + float(expires_in or 3600) - 30

    def get_access_token(self, scopes: Sequence[str]) -> str:
        try:
            with reading_answers():
                return super().get_access_token(scopes)
        except Rejected as error:
            raise PlatformError(f"The LMS would not let this site sign in. {error}") from error

    def make_service_request(
        self, scopes: Sequence[str], url: str, **options: Any
    ) -> TServiceConnectorResponse:
        options["case_insensitive_headers"] = True
        with reading_answers():
            try:
                return super().make_service_request(scopes, url, **options)
            except LtiServiceException as error:
                if error.response.status_code != 401:
                    raise
            # The platform may end a token early.
            _tokens.pop((*self._client, self._scope_key(scopes)), None)
            return super().make_service_request(scopes, url, **options)

    def pages(self, scope: str, url: str, media_type: str) -> Iterator[Any]:
        """Yield each page of a list, or raise. A list that is cut short is never taken for the whole."""
        deadline, seen = time.monotonic() + LIST_SECONDS, set()
        while True:
            seen.add(url)
            page = self.make_service_request([scope], url, accept=media_type)
            yield page["body"]
            # The library finds a next page only if `rel` is quoted and comes first.
            links = requests.utils.parse_header_links(page["headers"].get("Link", ""))
            if not (after := [urljoin(url, each["url"]) for each in links if each.get("rel") == "next"]):
                return
            if urlsplit(after[0]).netloc != urlsplit(url).netloc:
                raise PlatformError("The LMS's list goes on at another host, which is not followed.")
            if (url := after[0]) in seen or time.monotonic() > deadline:
                raise PlatformError(f"The LMS's list did not end within {LIST_SECONDS} s.")
