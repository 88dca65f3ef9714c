"""What every benchmark shares: its rows, its floors, and a site with signed-in people."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup
from urllib3 import encode_multipart_formdata

from tests.sites import Connection, Site, eventually


@dataclass(frozen=True)
class Row:
    """A measurement beside its floor: the least that the same job could cost, taken in the same run."""

    what: str
    value: float
    unit: str = "s"
    floor: float | None = None
    floor_name: str = ""
    # The target, on value / floor if there is a floor and otherwise on the value.
    at_most: float | None = None
    # Or it is shown as so many times quicker than the floor, and this is the target (0 for none).
    faster: float | None = None

    def on(self, stack):
        return replace(self, what=f"{stack}: {self.what}")

    @property
    def figure(self):
        if self.floor is None:
            return self.value
        return self.floor / self.value if self.faster is not None else self.value / self.floor

    @property
    def ratio_to_target(self):
        """Return the figure relative to its target. Above 1, the target is missed."""
        if self.faster:
            return self.faster / self.figure
        if self.at_most is None:
            return 0
        return self.figure / self.at_most if self.at_most else 1e9 * self.figure


def growth(usual, large):
    """Yield a row for each measurement at ten times the size, which may take ten times as long."""
    for name, taken in large.items():
        yield Row(f"{name}, at 10x", taken, floor=usual[name], floor_name="usual size", at_most=10)


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def typical(action, times=31, pause=0):
    """Return the median time of `action`, after one warm-up call. A `pause` before each lets a site idle."""
    action()
    return median(time.sleep(pause) or seconds(action) for _ in range(times))


@contextmanager
def new_site(**settings):
    with tempfile.TemporaryDirectory(prefix="foldwise-benchmark-") as folder:
        yield Site(folder, **settings)


def write_course(folder, files):
    for path, content in files.items():
        (target := Path(folder, path)).parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def wait_until_idle(site):
    site.script("import time\nfrom exercises.models import Job\nwhile Job.objects.exists(): time.sleep(0.2)")


def sessions(site, *usernames):
    """Return a session key for each account, as if it had signed in earlier."""
    return json.loads(
        site.script(f"""
import json
from django.db import transaction
from django.test import Client
from courses.models import User
keys = []
with transaction.atomic():
    for name in {usernames!r}:
        client = Client()
        client.force_login(User.objects.get(username=name))
        keys.append(client.session.session_key)
print(json.dumps(keys))""")
    )


class Pages:
    """A browser's requests over one kept-alive connection, without the browser."""

    def __init__(self, port, session=""):
        self.connection = Connection("127.0.0.1", port, timeout=120)
        token = "t" * 32
        self.headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "X-CSRFToken": token}

    def request(self, method, path, body=None, **headers):
        self.connection.request(method, path, body, self.headers | headers)
        response = self.connection.getresponse()
        text = response.read().decode(errors="replace")
        assert response.status < 400, (path, response.status, text[:300])
        self.went_to = response.getheader("Location")
        return text

    def get(self, path):
        return self.request("GET", path)

    def part(self, path):
        return self.request("GET", path, **{"HX-Request": "true"})

    def post(self, path, **fields):
        headers = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
        return self.request("POST", path, urlencode(fields, doseq=True), **headers)

    def send_form(self, path, having, page=None, **typed):
        """Send the form at `path` that has a field named `having`. A file is a name and its bytes."""
        soup = BeautifulSoup(page or self.get(path), "html.parser")
        form = soup.find(attrs={"name": having}).find_parent("form")
        boxes = form.select(
            "input[name]:not([type=checkbox], [type=radio], [type=file]), input[name][checked]"
        )
        fields = [(box["name"], box.get("value", "")) for box in boxes if not box.has_attr("disabled")]
        fields += [(box["name"], box.text.removeprefix("\n")) for box in form.select("textarea[name]")]
        fields = [field for field in fields if field[0] not in (*typed, "csrfmiddlewaretoken")]
        body, content_type = encode_multipart_formdata([*fields, *typed.items()])
        return self.request("POST", urljoin(path, form.get("action")), body, **{"Content-Type": content_type})

    def post_json(self, path, value):
        return json.loads(
            self.request("POST", path, json.dumps(value), **{"Content-Type": "application/json"})
        )


def publish_in_the_editor(site, pages, course, files):
    """Save files to the draft as its instructor, and return the seconds that publishing them then takes."""
    site.script(f"""from courses.authoring import drafts
from courses.models import Member
member = Member.objects.get(course__slug={course!r}, role="instructor")
drafts.save(member, {{path: text.encode() for path, text in {files!r}.items()}}, "Mend")""")
    form = pages.get(address := f"/courses/{course}/edit/publish/")
    start = time.perf_counter()
    pages.send_form(address, "unit", form)
    progress = pages.went_to
    page = eventually(lambda: "<h1>Checking" not in (page := pages.get(progress)) and page, 600, 0.05)
    assert "<h1>Published" in page, page
    return time.perf_counter() - start


@cache
def bare_view():
    """Return the seconds that a request takes to a Django view that does nothing, under the same gunicorn."""
    from foldwise.supervisor import bind  # It needs Django started.

    with bind("127.0.0.1", 0) as listener:
        listener.listen()
        command = [
            sys.executable,
            "-m",
            "foldwise.gunicorn_server",
            "benchmarks.bare_view",
            str(listener.fileno()),
        ]
        with subprocess.Popen(
            command, pass_fds=[listener.fileno()], cwd=Path(__file__).parent.parent
        ) as server:
            try:
                pages = Pages(listener.getsockname()[1])
                return typical(lambda: pages.get("/"), 1001)
            finally:
                server.terminate()


def against_bare_view(what, value, at_most=15):
    return Row(what, value, floor=bare_view(), floor_name="bare view", at_most=at_most)
