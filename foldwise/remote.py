"""An assignment on a running site, reached through its API. It needs no database or settings of its own."""

import json
import os
import re
import ssl
import sys
import time
from base64 import b64encode

# The standard library's client, because importing another takes longer than grading a small model.
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import click

_PAGE = re.compile(
    r"(https?://[^/\s]+)/(?:courses/([\w-]+)/assignments|competitions/([\w-]+))/([\w-]+)(?:/exercises/([\w-]+))?",
    re.ASCII,
)
_NAME = re.compile(r"([\w-]+)/([\w-]+)(?:/([\w-]+))?/?", re.ASCII)
# Long enough for a site to restart.
RETRY_SECONDS = 90
_TEMPORARY_STATUSES = (500, 502, 503, 504)
# After a longer pause, the server may have closed the connection.
_KEPT_ALIVE_SECONDS = 1
_SURELY_TAKEN_BYTES = 1 << 20


class _NotFound(click.ClickException):
    pass


class _TryAgain(Exception):
    def __init__(self, reason: object, after: int = 0) -> None:
        super().__init__(reason)
        self.after = after


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.__context__) if error.__context__ else error


def _page_of(name: str, site: str | None) -> str:
    if not (found := _NAME.fullmatch(name)):
        return name
    if not (address := re.match(r"(https?://)?([^/\s]+)", (site or "").strip())):
        raise click.ClickException("Give the site's address with --site or FOLDWISE_SITE.")
    assignment = f"{address[1] or 'https://'}{address[2]}/courses/{found[1]}/assignments/{found[2]}"
    return f"{assignment}/exercises/{found[3]}" if found[3] else assignment


class Remote:
    def __init__(self, page: str, token: str, site: str | None = None) -> None:
        """Take the address of an assignment or exercise or, with `site`, COURSE/ASSIGNMENT[/EXERCISE]."""
        if not (found := _PAGE.match(_page_of(page.strip(), site))):
            example = "https://SITE/courses/COURSE/assignments/ASSIGNMENT/"
            raise click.ClickException(
                f"Give COURSE/ASSIGNMENT/EXERCISE, or the address of the assignment's page: {example}"
            )
        if not re.fullmatch(r"[!-~]*", token.strip()):
            raise click.ClickException("That is not a token. Make one on your account page.")
        self.site, self.slug = found[1], found[5]
        self.assignment = f"/api/courses/{found[2] or found[3]}/assignments/{found[4]}"
        self._headers = {"Authorization": f"Bearer {token.strip()}", "User-Agent": "foldwise"}
        try:
            self._connect()
        except (ValueError, HTTPException) as error:
            raise click.ClickException(f"{self.site} cannot be reached: {error}.") from None

    def _connect(self) -> None:
        """Prepare one connection for all requests, as each new one costs a TLS handshake.

        It follows no redirect, which would take the token elsewhere.
        """
        scheme, _, host = self.site.partition("://")
        proxy, credentials = _proxy_for(scheme, host)
        self._prefix, self._used_at = "", 0.0
        self._connection: HTTPConnection
        if scheme == "https":
            self._connection = HTTPSConnection(proxy or host, timeout=120, context=_trusting())
            if proxy:
                self._connection.set_tunnel(host, headers=credentials)
        else:
            self._connection = HTTPConnection(proxy or host, timeout=120)
            self._prefix = self.site if proxy else ""
            self._headers |= credentials

    def call(self, method: str, path: str, **options: Any) -> bytes:
        """Make a request, and retry after temporary errors.

        A request that did arrive may be repeated, so a POST needs an `Idempotency-Key`.
        """
        deadline, pause = time.monotonic() + RETRY_SECONDS, 0.25
        while True:
            try:
                return self._once(method, path, **options)
            except _TryAgain as fault:
                pause = max(min(2 * pause, 8), fault.after)
                if time.monotonic() + pause > deadline:
                    unsure = method == "POST" and not fault.after
                    advice = " The upload may have arrived: look at the exercise's page." if unsure else ""
                    raise click.ClickException(f"{fault}{advice}") from None
                click.echo(f"{fault} Waiting {pause:g} s.", err=True)
                time.sleep(pause)

    def _once(
        self, method: str, path: str, body: bytes | None = None, headers: dict[str, str] | None = None
    ) -> bytes:
        if time.monotonic() - self._used_at > _KEPT_ALIVE_SECONDS:
            self._connection.close()
        try:
            self._connection.request(method, self._prefix + path, body, self._headers | (headers or {}))
            content = (answer := self._connection.getresponse()).read()
            self._used_at = time.monotonic()
        except (OSError, HTTPException) as error:
            self._connection.close()
            cause = _first_cause(error)
            # Retrying does not help with an unknown host name or a bad certificate.
            temporary = isinstance(cause, ConnectionError | TimeoutError | HTTPException | ssl.SSLEOFError)
            raise (_TryAgain if temporary else click.ClickException)(
                f"{self.site} did not answer: {cause}."
            ) from None
        if answer.status < 300:
            return content
        if answer.status < 400:
            raise click.ClickException(
                f"{self.site} redirects to {answer.headers['Location']}. Use that site."
            )
        message = f"{self.site} answered {answer.status} {answer.reason}."
        if answer.headers.get_content_type() == "application/json":
            message = self._parsed(content).get("message", message)
        if (after := answer.headers.get("Retry-After", "")).isdigit():
            raise _TryAgain(message, int(after))
        if answer.status in _TEMPORARY_STATUSES:
            raise _TryAgain(message)
        raise (_NotFound if answer.status == 404 else click.ClickException)(message)

    def get(self, path: str) -> Any:
        return self._parsed(self.call("GET", path))

    def _parsed(self, content: bytes) -> Any:
        try:
            return json.loads(content)
        except ValueError:
            raise click.ClickException(f"{self.site} does not answer as a Foldwise site does.") from None

    def exercise(self) -> dict[str, Any]:
        coding = {each["slug"]: each for each in self.get(self.assignment)["exercises"] if each["accepts"]}
        if self.slug in coding or (not self.slug and len(coding) == 1):
            return coding[self.slug or next(iter(coding))]
        choices = ", ".join(coding) or "none"
        raise click.ClickException(
            f"Give the address of one coding exercise. This assignment has: {choices}."
        )

    def download(self, exercise: dict[str, Any], name: str) -> bytes:
        return self.call("GET", f"{self.assignment}/exercises/{exercise['slug']}/files/{quote(name)}")

    def submit(
        self, name: str, content: bytes, *, practice: bool, note: str = "", query: str = ""
    ) -> dict[str, Any]:
        slug = self.slug
        if not slug or len(content) > _SURELY_TAKEN_BYTES:
            slug = (exercise := self.exercise())["slug"]
            # The site would close the connection part-way, which looks like a network error.
            if len(content) > exercise["max_mb"] << 20:
                raise click.ClickException(f"A file can be at most {exercise['max_mb']} MB.")
        key = os.urandom(32).hex()
        headers = {"Idempotency-Key": key, "Content-Type": f"multipart/form-data; boundary={key}"}
        path, body = (
            f"{self.assignment}/exercises/{slug}/submissions{query}",
            _form(key, name, content, {"practice": str(practice), "note": note}),
        )
        try:
            return self._parsed(self.call("POST", path, body=body, headers=headers))
        except _NotFound:
            # This says which exercises there are.
            self.exercise()
            raise

    def wait_for(self, submission: dict[str, Any], query: str = "") -> dict[str, Any]:
        told = False
        while submission["state"] != "done":
            if not told and (place := submission.get("place")):
                told, seconds = True, submission["wait_seconds"]
                start = f", which should take about {seconds} s" if seconds else ""
                click.echo(f"Waiting: number {place} in the queue{start}.", err=True)
            time.sleep(submission["ask_again_ms"] / 1000)
            submission = self.get(f"/api/submissions/{submission['id']}{query}")
        return submission


def _proxy_for(scheme: str, host: str) -> tuple[str, dict[str, str]]:
    """Return the host of the proxy that this machine uses for the site, or "", and its credentials."""
    # On Linux only variables name a proxy, and without any this spares a slow import.
    if sys.platform == "linux" and not any(name.lower().endswith("_proxy") for name in os.environ):
        return "", {}
    from urllib.request import getproxies, proxy_bypass

    if not (address := getproxies().get(scheme)) or proxy_bypass(host):
        return "", {}
    user, _, proxy = urlsplit(address if "//" in address else f"//{address}").netloc.rpartition("@")
    return proxy, {
        "Proxy-Authorization": f"Basic {b64encode(unquote(user).encode()).decode()}"
    } if user else {}


def _trusting() -> ssl.SSLContext:
    import certifi

    return ssl.create_default_context(cafile=os.environ.get("REQUESTS_CA_BUNDLE") or certifi.where())


def _form(boundary: str, name: str, content: bytes, fields: dict[str, str]) -> bytes:
    """Return the upload as multipart/form-data."""
    filename = re.sub(r'["\r\n]', lambda found: quote(found[0]), click.format_filename(name))
    field = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = "".join(f'{field}"{key}"\r\n\r\n{value}\r\n' for key, value in fields.items())
    head += f'{field}"file"; filename="{filename}"\r\n\r\n'
    return b"".join([head.encode(errors="replace"), content, f"\r\n--{boundary}--\r\n".encode()])
