"""Making one request as one person, recording which tables it wrote and then rolling it back."""

import io
import re
import traceback
import zipfile
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import parse_qsl

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client

WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)')
# Counts of requests, and messages that wait for the next page.
BOOKKEEPING = {"foldwise_cache", "django_session", "courses_sentform"}


class Answer(NamedTuple):
    asked: str
    status: int
    location: str
    text: str
    written: set
    crash: str

    @property
    def is_refused(self):
        return self.status in (401, 403, 404) or self.location.startswith("/accounts/login/?next=")

    def __str__(self):
        return f"{self.asked[:200]}: {self.status} {self.location[:60]} {sorted(self.written)} {self.crash}"


class Requester:
    def __init__(self, people):
        self.client = Client(raise_request_exception=False)
        self.sessions = {
            name: {"sessionid": each.client.session.session_key} for name, each in people.items()
        }
        self.tokens = {name: each.api.defaults["HTTP_AUTHORIZATION"] for name, each in people.items()}

    def __call__(self, who, method, url, form="", *, undo=True, **headers):
        written, crashes = set(), []

        def note(execute, sql, parameters, many, context):
            if write := WRITE.match(sql):
                written.add(write[1])
            if any(isinstance(each, str) and "\0" in each for each in parameters or ()):
                crashes.append(f"PostgreSQL would refuse the NUL in {sql[:80]}")
            return execute(sql, parameters, many, context)

        with transaction.atomic():
            with connection.execute_wrapper(note):
                response = self.send(who, method, url, form, **headers)
                text = _text(response.getvalue())
            transaction.set_rollback(undo)
        if response.exc_info:
            crashes.append("".join(traceback.format_exception(*response.exc_info, limit=-2)))
        location, asked = response.get("Location", ""), f"{who} {method} {url} {form}"
        return Answer(asked, response.status_code, location, text, written - BOOKKEEPING, "".join(crashes))

    def twice(self, who, url, form, **headers):
        """Post a form twice. Returns both answers, and the tables that the second changed."""
        with transaction.atomic():
            first = self(who, "POST", url, form, undo=False, **headers)
            before = _rows(first.written)
            second = self(who, "POST", url, form, undo=False, **headers)
            after = _rows(first.written)
            transaction.set_rollback(True)
        changed = {table for table in second.written if table not in before or before[table] != after[table]}
        return first, second, changed

    def send(self, who, method, url, form="", **headers):
        """Make the request and return its response, without rolling back."""
        # The API gets the token alone, and a page the session alone.
        if url.startswith("/api/") and who in self.tokens:
            headers["Authorization"] = self.tokens[who]
        self.client.cookies = SimpleCookie({} if url.startswith("/api/") else self.sessions.get(who, {}))
        if method == "GET":
            return self.client.get(url, headers=headers)
        if "file" in (fields := dict(parse_qsl(form))):
            upload = SimpleUploadedFile("model.py", fields["file"].encode())
            return self.client.post(url, fields | {"file": upload}, headers=headers)
        kind = "application/json" if form.startswith("{") else "application/x-www-form-urlencoded"
        return self.client.generic(method, url, form, kind, headers=headers)


def _rows(tables):
    with connection.cursor() as cursor:
        found = {}
        for table in tables:
            cursor.execute(f'SELECT * FROM "{table}"')
            found[table] = {repr([_plain(cell) for cell in row]) for row in cursor.fetchall()}
    return found


def _plain(cell):
    return bytes(cell) if isinstance(cell, memoryview) else cell


def _text(content):
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")
