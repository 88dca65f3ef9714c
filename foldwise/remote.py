"""An assignment on a running site, reached through its API. It needs no database or settings of its own."""

import json
import re
import secrets
import time
from http.client import HTTPException
from ssl import SSLEOFError
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import Request, urlopen

import click

_PAGE = re.compile(
    r"(https?://[^/\s]+)/(?:courses/([\w-]+)/assignments|competitions/([\w-]+))/([\w-]+)(?:/exercises/([\w-]+))?",
    re.ASCII,
)
_NAME = re.compile(r"([\w-]+)/([\w-]+)(?:/([\w-]+))?/?", re.ASCII)
# Long enough for a site to restart.
PATIENCE_SECONDS = 90
_PASSING_FAULTS = (500, 502, 503, 504)


class _TryAgain(Exception):
    def __init__(self, reason: object, after: int = 0) -> None:
        super().__init__(reason)
        self.after = after


def _page_of(name: str, site: str | None) -> str:
    if not (found := _NAME.fullmatch(name)):
        return name
    if not (address := re.match(r"(https?://)?([^/\s]+)", (site or "").strip())):
        raise click.ClickException("Give the site's address with --site or FOLDWISE_SITE.")
    assignment = f"{address[1] or 'https://'}{address[2]}/courses/{found[1]}/assignments/{found[2]}"
    return f"{assignment}/exercises/{found[3]}" if found[3] else assignment


class Remote:
    def __init__(self, page: str, token: str, site: str | None = None) -> None:
        """`page` is an assignment's or exercise's address or, with `site`, COURSE/ASSIGNMENT[/EXERCISE]."""
        if not (found := _PAGE.match(_page_of(page.strip(), site))):
            example = "https://SITE/courses/COURSE/assignments/ASSIGNMENT/"
            raise click.ClickException(
                f"Give COURSE/ASSIGNMENT/EXERCISE, or the address of the assignment's page: {example}"
            )
        if not re.fullmatch(r"[!-~]+", token.strip()):
            raise click.ClickException("That is not a token. Make one on your account page.")
        self.site, self.token, self.slug = found[1], token.strip(), found[5]
        self.assignment = f"/api/courses/{found[2] or found[3]}/assignments/{found[4]}"

    def call(self, path: str, body: bytes | None = None, **headers: str) -> bytes:
        """A call that may have arrived is made again, so one with a body needs an `Idempotency-Key`."""
        request = Request(self.site + path, body, headers)
        # A redirect must not carry the token to another site.
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        deadline, pause = time.monotonic() + PATIENCE_SECONDS, 0.25
        while True:
            try:
                return self._once(request)
            except _TryAgain as fault:
                pause = max(min(2 * pause, 8), fault.after)
                if time.monotonic() + pause > deadline:
                    unsure = " The upload may have arrived: look at the exercise's page." if body else ""
                    raise click.ClickException(f"{fault}{'' if fault.after else unsure}") from None
                click.echo(f"{fault} Waiting {pause:g} s.", err=True)
                time.sleep(pause)

    def _once(self, request: Request) -> bytes:
        try:
            with urlopen(request, timeout=120) as response:
                if response.url != request.full_url:
                    raise click.ClickException(f"{self.site} redirects to {response.url}. Use that site.")
                return response.read()
        except HTTPError as error:
            message = f"{self.site} answered {error.code} {error.reason}."
            if error.headers.get_content_type() == "application/json":
                message = json.load(error).get("message", message)
            if (after := error.headers.get("Retry-After", "")).isdigit() or error.code in _PASSING_FAULTS:
                raise _TryAgain(message, int(after) if after.isdigit() else 0) from None
            raise click.ClickException(message) from None
        except (OSError, HTTPException) as error:
            reason = error.reason if isinstance(error, URLError) else error
            message = f"{self.site} did not answer: {reason}."
            # An unknown name or a bad certificate does not mend itself.
            if isinstance(reason, ConnectionError | TimeoutError | HTTPException | SSLEOFError):
                raise _TryAgain(message) from None
            raise click.ClickException(message) from None

    def get(self, path: str) -> Any:
        try:
            return json.loads(self.call(path))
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
        return self.call(f"{self.assignment}/exercises/{exercise['slug']}/files/{quote(name)}")

    def submit(self, name: str, content: bytes, *, practice: bool) -> dict[str, Any]:
        exercise = self.exercise()
        # The site would hang up part-way, which looks like a fault of the network.
        if len(content) > exercise["max_mb"] << 20:
            raise click.ClickException(f"A file can be at most {exercise['max_mb']} MB.")
        edge, filename = secrets.token_hex(), re.sub(r'["\\\r\n]', "_", name)
        field = f"--{edge}\r\nContent-Disposition: form-data; name="
        head = f'{field}"practice"\r\n\r\n{practice}\r\n{field}"file"; filename="{filename}"\r\n\r\n'
        body = head.encode(errors="replace") + content + f"\r\n--{edge}--\r\n".encode()
        path = f"{self.assignment}/exercises/{exercise['slug']}/submissions"
        headers = {"Content-Type": f"multipart/form-data; boundary={edge}", "Idempotency-Key": edge}
        return json.loads(self.call(path, body, **headers))

    def wait_for(self, submission: dict[str, Any]) -> dict[str, Any]:
        pause = 0.02
        while submission["state"] != "done":
            time.sleep(pause := min(2, pause * 1.5))
            submission = self.get(f"/api/submissions/{submission['id']}")
        return submission
