"""An assignment on a running site, reached through its API. It needs no database or settings of its own."""

import json
import re
import secrets
import time
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import Request, urlopen

import click

_PAGE = re.compile(
    r"(https?://[^/\s]+)/(?:courses/([\w-]+)/assignments|competitions/([\w-]+))/([\w-]+)(?:/exercises/([\w-]+))?",
    re.ASCII,
)


class Remote:
    def __init__(self, page: str, token: str) -> None:
        """`page` is the address of an assignment or an exercise, as a browser shows it."""
        if not (found := _PAGE.match(page.strip())):
            example = "https://SITE/courses/COURSE/assignments/ASSIGNMENT/"
            raise click.ClickException(f"Give the address of the assignment's page, such as {example}")
        if not re.fullmatch(r"[!-~]+", token.strip()):
            raise click.ClickException("That is not a token. Make one on your account page.")
        self.site, self.token, self.slug = found[1], token.strip(), found[5]
        self.assignment = f"/api/courses/{found[2] or found[3]}/assignments/{found[4]}"

    def call(self, path: str, body: bytes | None = None, **headers: str) -> bytes:
        request = Request(self.site + path, body, headers)
        # A redirect must not carry the token to another site.
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=120) as response:
                return response.read()
        except HTTPError as error:
            explained = error.headers.get_content_type() == "application/json"
            raise click.ClickException(
                json.load(error).get("message", error) if explained else str(error)
            ) from None
        except URLError as error:
            raise click.ClickException(f"{self.site} did not take the request: {error.reason}") from None

    def get(self, path: str) -> Any:
        return json.loads(self.call(path))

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
        edge, filename = secrets.token_hex(), re.sub(r'["\\\r\n]', "_", name)
        field = f"--{edge}\r\nContent-Disposition: form-data; name="
        head = f'{field}"practice"\r\n\r\n{practice}\r\n{field}"file"; filename="{filename}"\r\n\r\n'
        body = head.encode(errors="replace") + content + f"\r\n--{edge}--\r\n".encode()
        path = f"{self.assignment}/exercises/{self.exercise()['slug']}/submissions"
        return json.loads(self.call(path, body, **{"Content-Type": f"multipart/form-data; boundary={edge}"}))

    def wait_for(self, submission: dict[str, Any]) -> dict[str, Any]:
        pause = 0.02
        while submission["state"] != "done":
            time.sleep(pause := min(2, pause * 1.5))
            submission = self.get(f"/api/submissions/{submission['id']}")
        return submission
