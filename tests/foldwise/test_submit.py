"""`foldwise submit`, against a running site."""

import json
import os
import subprocess
import sys
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from foldwise import remote
from foldwise.cli import main
from tests.courses.example import GINI

FUNCTION = "example/trees/gini-function"


@pytest.fixture(scope="module")
def tokens(site):
    return site.enrol("example", *(f"terminal-{number}" for number in range(4)))


@pytest.fixture
def token(tokens):
    """An account for each test, as attempts are limited."""
    return tokens.pop()


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / 'hw1 "final" (é).py').write_text(GINI)
    return path


def submit(*arguments, site=None, token="fw_none"):
    env = {"FOLDWISE_SITE": site, "FOLDWISE_TOKEN": token}
    return CliRunner().invoke(main, ["submit", *map(str, arguments)], env=env)


def test_an_exercise_is_named_by_its_page_or_by_its_slugs(site, token, file):
    page = f"{site.url}/courses/example/assignments/trees/exercises/gini-function/#outcome"
    result = json.loads(submit(page, file, "--json", token=token).stdout)
    assert result["score"] == result["max_score"] > 0
    assert ": graded, " in submit(FUNCTION, file, site=f"{site.url}/", token=token).stdout


def test_there_is_no_default_site(file):
    assert "--site or FOLDWISE_SITE" in submit(FUNCTION, file).stderr


def test_refusals_say_why_and_are_not_retried(site, token, file):
    assert submit(FUNCTION, file, site=site.url).stderr.startswith("Error: Send a valid token")
    assert "gini-function" in submit("example/trees/gini", file, site=site.url, token=token).stderr
    with file.open("wb") as large:
        large.truncate(51 << 20)
    assert (
        submit(FUNCTION, file, site=site.url, token=token).stderr == "Error: A file can be at most 50 MB.\n"
    )


def test_an_upload_whose_answer_is_lost_is_sent_again_and_counts_once(site, token, file, monkeypatch):
    received = []

    class Flaky(BaseHTTPRequestHandler):
        """Passes everything on. It hangs up on the first upload, and answers the second with 502."""

        def do_GET(self):
            upstream = HTTPConnection("127.0.0.1", site.port)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            upstream.request(self.command, self.path, body, dict(self.headers))
            answer = upstream.getresponse().read()
            if body:
                received.append(json.loads(answer)["id"])
            if len(received) != 1:
                self.send_response(502 if len(received) == 2 else 200)
                self.end_headers()
                self.wfile.write(answer)

        do_POST = do_GET

    monkeypatch.setattr(remote.time, "sleep", lambda _: None)
    with HTTPServer(("127.0.0.1", 0), Flaky) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        done = submit(FUNCTION, file, "--json", site=f"http://127.0.0.1:{relay.server_port}", token=token)
        relay.shutdown()
    assert received == [json.loads(done.stdout)["id"]] * 3


@pytest.mark.parametrize(
    ("scheme", "request_line"),
    [("http", "POST http://127.0.0.1:{}/api/"), ("https", "CONNECT 127.0.0.1:{} ")],
)
def test_the_machine_s_proxy_is_used_with_its_password(file, monkeypatch, scheme, request_line):
    asked = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            asked.append((self.requestline, self.headers["Proxy-Authorization"]))
            self.send_error(403)

        do_CONNECT = do_POST

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv(f"{scheme}_proxy", f"http://me:a%40b@127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        done = submit(FUNCTION, file, site=f"{scheme}://127.0.0.1:{proxy.server_port}")
        proxy.shutdown()
    [(line, credentials)] = asked
    assert line.startswith(request_line.format(proxy.server_port)) and "403" in done.stderr
    assert credentials == "Basic bWU6YUBi"


def test_a_misspelt_command_gets_a_suggestion():
    assert "'submit'" in CliRunner().invoke(main, ["sumbit"]).stderr


def test_an_upload_waits_for_no_heavy_library(site, token, file):
    words = ["submit", FUNCTION, str(file), "--site", site.url, "--token", token]
    source = f"""
import sys
from foldwise.cli import main
main({words!r}, standalone_mode=False)
heavy = ("django", "numpy", "pydantic", "rich", "urllib.request", "foldwise.site")
print([name for name in heavy if name in sys.modules])"""
    env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, env=env)
    assert done.stdout.endswith("cases passed.\n[]\n"), done.stderr
