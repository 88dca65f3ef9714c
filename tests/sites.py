"""A real site in processes of its own, driven as its users drive it."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

PASSWORD = "a test password"


def eventually(probe, seconds=60, pause=0.02):
    """Return the first true thing that `probe` returns."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"nothing came of {probe} in {seconds} s"
        time.sleep(pause)
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Site:
    def __init__(self, folder, python=sys.executable, **settings):
        """Describe a site in `folder`. `settings` are `FOLDWISE_*` variables, such as `broker_url`."""
        self.folder, self.python = Path(folder), str(python)
        self.data = self.folder / "data"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("FOLDWISE_", "DJANGO_"))}
        self.env = inherited | {
            f"FOLDWISE_{k.upper()}": str(v) for k, v in {"data": self.data, **settings}.items()
        }

    def command(self, *arguments):
        return [self.python, "-P", "-m", "foldwise", *map(str, arguments)]

    def run(self, *arguments, check=True):
        done = subprocess.run(
            self.command(*arguments), env=self.env, cwd=self.folder, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def script(self, source):
        """Run Python with the site's database open, and return what it prints."""
        source = f"from foldwise.site import open_site; open_site()\n{source}"
        done = subprocess.run(
            [self.python, "-c", source], env=self.env, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def enrol(self, course, *usernames, role="student"):
        """Enrol new members, all with the password `PASSWORD`, and return their API tokens."""
        return json.loads(
            self.script(f"""
import json
from django.contrib.auth.hashers import make_password
from django.db import transaction
from courses.models import Course, Member, User
from courses.people.tokens import new_token
password, course, tokens = make_password({PASSWORD!r}), Course.objects.get(slug={course!r}), []
with transaction.atomic():
    for name in {usernames!r}:
        user, _ = User.objects.get_or_create(username=name, defaults={{"password": password}})
        Member.objects.create(course=course, user=user, role={role!r})
        tokens.append(new_token(user))
print(json.dumps(tokens))""")
        )

    @contextmanager
    def running(self, *arguments):
        """Run a long-running command, whose output goes to `log`."""
        self.log = self.folder / f"{arguments[0]}.log"
        with self.log.open("w") as log:
            process = subprocess.Popen(
                self.command(*arguments), env=self.env, cwd=self.folder, stdout=log, stderr=log
            )
        try:
            yield process
        finally:
            process.terminate()
            process.wait(30)

    @contextmanager
    def serving(self, *arguments, command="serve", port=0):
        with self.running(command, "--port", port, *arguments) as self.process:
            log = self.log

            def address():
                assert self.process.poll() is None, log.read_text()
                return re.search(r"http://127.0.0.1:(\d+)", log.read_text())

            found = eventually(address, 180)
            self.url, self.port = found[0], int(found[1])
            assert self.client().get("/health")[0] == 200
            yield self

    def client(self, token=None):
        return Api(self.port, token)


class Connection(HTTPConnection):
    """A kept-alive connection that opens afresh after a pause, in which the server may have closed it."""

    used_at = 0

    def request(self, *arguments, **options):
        if time.monotonic() - self.used_at > 1:
            self.close()
        self.used_at = time.monotonic()
        super().request(*arguments, **options)


class Api:
    """The API over one kept-alive connection. Calls return the status and the JSON."""

    def __init__(self, port, token):
        self.connection = Connection("127.0.0.1", port, timeout=120)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def request(self, method, path, body=None, headers=()):
        try:
            self.connection.request(method, path, body, self.headers | dict(headers))
            response = self.connection.getresponse()
            return response.status, json.loads(response.read())
        except OSError:
            self.connection.close()
            raise

    def get(self, path):
        return self.request("GET", path)

    def send(self, exercise, content, name="model.py", headers=()):
        """Submit a file to an exercise, which is named "course/assignment/exercise"."""
        course, assignment, slug = exercise.split("/")
        head = f'--edge-of-form\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = (
            head.encode()
            + (content if isinstance(content, bytes) else content.encode())
            + b"\r\n--edge-of-form--\r\n"
        )
        path = f"/api/courses/{course}/assignments/{assignment}/exercises/{slug}/submissions"
        return self.request(
            "POST",
            path,
            body,
            {"Content-Type": "multipart/form-data; boundary=edge-of-form", **dict(headers)},
        )

    def result(self, submission, pause=0.02, seconds=120):
        def done():
            status, body = self.get(f"/api/submissions/{submission}")
            assert status == 200, body
            return body["state"] == "done" and body

        return eventually(done, seconds, pause)

    def graded(self, exercise, content, name="model.py", pause=0.02):
        status, body = self.send(exercise, content, name)
        assert status == 202, body
        return self.result(body["id"], pause)
