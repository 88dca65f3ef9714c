"""Serving responses from the test's open transaction to Chromium over HTTP."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple

from django.db import connections
from django.http import HttpResponse

from exercises import queue
from tests.browsing import AXE, findings
from tests.cast import run_waiting_jobs

SETTLE = """async () => {
  // As a file that is cached, axe is compiled once and not for each page.
  const axe = Object.assign(document.createElement("script"), { src: "/axe.js" });
  await new Promise((loaded) => (document.head.appendChild(axe).onload = loaded));
  const busy = () => document.querySelector(`.htmx-request, [hx-trigger=load],
    textarea[data-editor]:not([hidden]), .math:not(:has(.katex))`);
  for (let tries = 0; tries < 3000 && busy(); tries++) await new Promise((go) => setTimeout(go, 10));
  for (const details of document.querySelectorAll("details")) details.open = true;
  return busy() ? [`never finished: ${busy().outerHTML.slice(0, 200)}`] : [];
}"""


class Page(NamedTuple):
    who: str
    method: str
    url: str
    response: HttpResponse

    def __str__(self):
        return f"{self.who} {self.method} {self.url} ({self.response.status_code})"


def finished(world, who, method, url, form="", **headers):
    """Return the response after running every job that the request queued."""
    response = world.ask.send(who, method, url, form, **headers)
    if method != "GET" or not queue.claimable().exists():
        return response
    run_waiting_jobs(world.sandbox)
    return world.ask.send(who, method, url, **headers)


class Relay(BaseHTTPRequestHandler):
    """Serves the page under test, and forwards that page's own requests to the site."""

    def relay(self):
        server, form = self.server, self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        if self.headers["Sec-Fetch-Dest"] == "document":
            response = server.page.response
        elif self.path == "/axe.js":
            response = HttpResponse(AXE.read_bytes(), "text/javascript; charset=utf-8")
            response["Cache-Control"] = "max-age=600"
        else:
            asked = server.world, server.page.who, self.command, self.path, form
            htmx = {name: value for name, value in self.headers.items() if name.startswith("HX-")}
            response = server.django.submit(finished, *asked, **htmx).result()
        # A page that polls can be left before its answer comes.
        with suppress(ConnectionError):
            self.send_response_only(response.status_code)
            for header in response.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(server.django.submit(response.getvalue).result())

    do_GET = do_POST = relay


@contextmanager
def relaying(world):
    """Run the relay. Django refuses queries in Playwright's thread, so another one shares the connection."""
    connection = connections["default"]
    connection.inc_thread_sharing()
    with (
        ThreadPoolExecutor(
            1, initializer=connections.__setitem__, initargs=("default", connection)
        ) as django,
        ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server,
    ):
        server.world, server.django = world, django
        Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()
            connection.dec_thread_sharing()


def inspect(pages, server, browser):
    """Return what is wrong with each page."""
    tab, errors, found = browser.new_page(), [], {}

    def note(message):
        # Chromium logs the status of an error page itself. It logs what the policy blocks here too.
        own_status = message.location["url"] == tab.url and "with a status of" in message.text
        if message.type == "error" and not own_status:
            errors.append(f"console: {message.text} {message.location['url']}")

    tab.on("console", note)
    tab.on("pageerror", lambda error: errors.append(f"script: {error}"))
    for server.page in pages:
        tab.goto(f"http://127.0.0.1:{server.server_port}{server.page.url}")
        found[str(server.page)] = tab.evaluate(SETTLE) + findings(tab) + errors
        errors.clear()
    return found
