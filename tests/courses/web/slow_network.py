"""Chromium with 400 ms of latency, and with either of the two ways in which it serves Back."""

import pytest

from tests.browsing import chromium

LATENCY_MS = 400
BOTH_KINDS_OF_BACK = pytest.mark.parametrize("browser", ["http cache", "memory"], indirect=True)


@pytest.fixture(scope="module")
def browser(request, installed):
    from_memory = getattr(request, "param", "") == "memory"
    with chromium(installed("chromium"), back_from_memory=from_memory) as browser:
        yield browser


class Network:
    """Slows a page down. Unlike `page.route`, this leaves the HTTP cache on."""

    def __init__(self, page):
        self.session = page.context.new_cdp_session(page)
        self.session.send("Network.enable")
        self.connect()

    def connect(self, offline=False):
        conditions = {"latency": LATENCY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
        self.session.send("Network.emulateNetworkConditions", conditions | {"offline": offline})

    def disconnect(self):
        self.connect(offline=True)


def slowly(page, url):
    """Open a page, and return its network, which is slow from then on."""
    page.goto(url)
    return Network(page)


def follow_a_link_and_go_back(page):
    here = page.url
    page.get_by_role("link", name="Foldwise").click()
    page.wait_for_url(lambda url: url != here)
    page.evaluate("setTimeout(() => history.back(), 50)")
    # A page that comes back from memory fires no load event.
    page.wait_for_url(here, wait_until="commit")


def click_twice(page, button):
    """Click again while the first click's answer is on its way."""
    button.scroll_into_view_if_needed()
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 250) }")
