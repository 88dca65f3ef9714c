"""Chromium, for tests that use pages as a person does."""

import pytest

from tests.sites import PASSWORD

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser(installed):
    """Django refuses its database while Playwright's loop runs, so browser tests have their own files."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed("chromium"), args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a site in a new window, signed in. The test fails on a script error or a blocked resource."""
    contexts, problems = [], []

    def note(message):
        if (
            message.type == "error"
            and "Failed to load resource" not in message.text
            and "htmx:" not in message.text
        ):
            problems.append(message.text)

    def visit(site, username=None, password=PASSWORD, **options):
        contexts.append(context := browser.new_context(base_url=site.url, **options))
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto("/")
        if username:
            page.locator("[name=login]").fill(username)
            page.locator("[name=password]").fill(password)
            page.keyboard.press("Enter")
            page.wait_for_url(f"{site.url}/")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems


def serious_findings(page):
    """What axe holds against the page."""
    from axe_playwright_python.sync_playwright import Axe

    violations = Axe().run(page, options={"preload": False}).response["violations"]
    return [
        (found["id"], found["nodes"][0]["html"])
        for found in violations
        if found["impact"] in ("serious", "critical")
    ]
