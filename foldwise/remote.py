"""An assignment on a running site, reached through its API. It needs no database or settings of its own."""

import re
import secrets
import time
from http.client import HTTPException
from ssl import SSLEOFError
from typing import Any
from urllib.parse import quote

import click
import requests

_PAGE = re.compile(
    r"(https?://[^/\s]+)/(?:courses/([\w-]+)/assignments|competitions/([\w-]+))/([\w-]+)(?:/exercises/([\w-]+))?",
    re.ASCII,
)
_NAME = re.compile(r"([\w-]+)/([\w-]+)(?:/([\w-]+))?/?", re.ASCII)
# Long enough for a site to restart.
RETRY_SECONDS = 90
_TEMPORARY_STATUSES = (500, 502, 503, 504)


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
        self._session = requests.Session()
        self._session.headers["Authorization"] = f"Bearer {token.strip()}"
        # Otherwise a password in ~/.netrc would replace the token.
        self._session.auth = lambda request: request

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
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

    def _once(self, method: str, path: str, **options: Any) -> requests.Response:
        try:
            answer = self._session.request(
                method, self.site + path, timeout=120, allow_redirects=False, **options
            )
        except requests.RequestException as error:
            cause = _first_cause(error)
            # Retrying does not help with an unknown host name or a bad certificate.
            temporary = isinstance(cause, ConnectionError | TimeoutError | HTTPException | SSLEOFError)
            raise (_TryAgain if temporary else click.ClickException)(
                f"{self.site} did not answer: {cause}."
            ) from None
        if answer.is_redirect:
            raise click.ClickException(
                f"{self.site} redirects to {answer.headers['Location']}. Use that site."
            )
        if answer.ok:
            return answer
        message = f"{self.site} answered {answer.status_code} {answer.reason}."
        if answer.headers.get("Content-Type", "").startswith("application/json"):
            message = answer.json().get("message", message)
        if (after := answer.headers.get("Retry-After", "")).isdigit():
            raise _TryAgain(message, int(after))
        raise (_TryAgain if answer.status_code in _TEMPORARY_STATUSES else click.ClickException)(message)

    def get(self, path: str) -> Any:
        try:
            return self.call("GET", path).json()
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
        return self.call("GET", f"{self.assignment}/exercises/{exercise['slug']}/files/{quote(name)}").content

    def submit(self, name: str, content: bytes, *, practice: bool) -> dict[str, Any]:
        exercise = self.exercise()
        # The site would close the connection part-way, which looks like a network error.
        if len(content) > exercise["max_mb"] << 20:
            raise click.ClickException(f"A file can be at most {exercise['max_mb']} MB.")
        return self.call(
            "POST",
            f"{self.assignment}/exercises/{exercise['slug']}/submissions",
            data={"practice": practice},
            files={"file": (click.format_filename(name), content)},
            headers={"Idempotency-Key": secrets.token_hex()},
        ).json()

    def wait_for(self, submission: dict[str, Any]) -> dict[str, Any]:
        while submission["state"] != "done":
            time.sleep(submission["ask_again_ms"] / 1000)
            submission = self.get(f"/api/submissions/{submission['id']}")
        return submission
