"""The site behind the nginx file of the deployment page, over HTTPS on loopback."""

import json
import re
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.courses.example import GINI
from tests.servers import Server
from tests.sites import PASSWORD, eventually, free_port

pytestmark = pytest.mark.thorough
ROOT = Path(__file__).parents[2]
FUNCTION = "example/trees/gini-function"
UPLOADS = "/api/courses/example/assignments/trees/exercises/gini-function/submissions"


def documented_nginx(folder, port, upstream):
    [text] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)
    for theirs, ours in {
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "/etc/ssl/foldwise": folder,
        "/var/log/nginx": folder,
    }.items():
        assert theirs in text
        text = text.replace(theirs, str(ours))
    buffers = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{name}_temp_path {folder}/{name};" for name in buffers)
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch} {text} }}")
    return Server(["nginx", "-e", folder / "error.log", "-c", folder / "nginx.conf"], "127.0.0.1", port)


@pytest.fixture(scope="module")
def proxied(example_site, installed):
    installed("nginx")
    port = free_port()
    site = example_site(url=f"https://localhost:{port}")
    folder = site.folder
    certify = "req -x509 -newkey ed25519 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(
        [installed("openssl"), *certify.split(), *files], cwd=folder, check=True, capture_output=True
    )
    [site.token] = site.enrol("example", "proxied")
    site.address, site.outer_port = f"https://localhost:{port}", port
    site.tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
    with site.serving("--workers", 1):
        nginx = documented_nginx(folder, port, site.port)
        nginx.start()
        yield site
        nginx.stop()


def outside(site, token=None, source="127.0.0.1"):
    api = site.client(token)
    api.connection = HTTPSConnection(
        "localhost", site.outer_port, context=site.tls, source_address=(source, 0)
    )
    return api


def fetch(connection, method, path, body=None, **headers):
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response, response.read().decode()


def log_lines(site):
    return [json.loads(line) for line in site.log.read_text().splitlines() if line.startswith("{")]


def test_the_deployment_checks_are_clean(proxied):
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(check, env=proxied.env, capture_output=True, text=True)
    assert "no issues" in done.stdout, done.stderr


def test_someone_signs_in_over_https_and_plain_http_is_redirected(proxied):
    browser = outside(proxied).connection
    response, page = fetch(browser, "GET", "/accounts/login/")
    assert "max-age=15552000" in response.headers["Strict-Transport-Security"]
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    form = {"login": "proxied", "password": PASSWORD}
    form["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Origin": proxied.address}
    cookie = response.headers["Set-Cookie"].partition(";")[0]
    response, _ = fetch(browser, "POST", "/accounts/login/", urlencode(form), Cookie=cookie, **headers)
    [session] = [each for each in response.headers.get_all("Set-Cookie") if each.startswith("sessionid")]
    assert "Secure" in session
    response, _ = fetch(HTTPConnection("127.0.0.1", proxied.port), "GET", "/account/")
    assert (response.status, response.headers["Location"]) == (301, f"{proxied.address}/account/")


def test_work_is_graded_while_uploads_dawdle_and_the_log_has_its_line_and_no_secret(proxied):
    with ExitStack() as stack:
        # More than the site has threads, on any machine.
        for _ in range(40):
            plain = socket.create_connection(("127.0.0.1", proxied.outer_port))
            slow = stack.enter_context(proxied.tls.wrap_socket(plain, server_hostname="localhost"))
            slow.sendall(
                f"POST {UPLOADS} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {proxied.token}\r\n"
                "Content-Type: multipart/form-data; boundary=edge\r\nContent-Length: 9999\r\n\r\n--".encode()
            )
        result = outside(proxied, proxied.token).graded(FUNCTION, GINI)
    assert result["score"] == result["max_score"]
    [line] = eventually(lambda: [each for each in log_lines(proxied) if each.get("task") == "grade"])
    assert (line["message"], line["subject"], line["tries"]) == ("Job finished", str(result["id"]), 1)
    fetch(outside(proxied).connection, "GET", "/start/abcd-efgh-jkmn-pqrs/?code=abcd")
    eventually(lambda: "/start/[hidden]" in (proxied.folder / "foldwise.log").read_text())
    logs = proxied.log.read_text() + (proxied.folder / "foldwise.log").read_text()
    assert not [
        secret for secret in (proxied.token, "abcd-", "=abcd", "def gini", "/setup/") if secret in logs
    ]


def test_an_oversized_upload_is_refused_unread(proxied):
    huge = {"Content-Length": str(60 << 20)}
    assert outside(proxied, proxied.token).request("POST", UPLOADS, b"", huge) == (
        413,
        {"message": "A file can be at most 50 MB."},
    )


def test_a_client_cannot_choose_its_address(proxied):
    guesser = outside(proxied, "fw_wrong", source="127.0.0.9")
    claims = ({"X-Forwarded-For": f"192.0.2.{number % 250}"} for number in range(9_999))
    assert any(guesser.request("GET", "/api/submissions/1", None, claim)[0] == 429 for claim in claims)
    assert {line["by"] for line in log_lines(proxied) if "limit" in line} == {"127.0.0.9"}


def test_health_tells_of_the_worker_and_names_nothing(proxied):
    status, health = outside(proxied).get("/health")
    assert (status, health["workers"], health["slots"], health["sandbox"]) == (200, 1, 1, "ok")
    assert socket.gethostname() not in json.dumps(health)
