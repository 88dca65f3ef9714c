"""Chromium, for tests that use pages as a person does."""

from contextlib import contextmanager
from importlib.resources import files

import pytest

from tests.sites import PASSWORD

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
KEEP_NO_STORE_PAGES = (
    "--enable-features=CacheControlNoStoreEnterBackForwardCache:level/restore-unless-http-only-cookie-change"
)
PHONE = {"width": 375, "height": 740}
AXE = files("axe_playwright_python") / "axe.min.js"
RUN_AXE = """async (only) => {
  // axe gives no verdict on text over a gradient, which every table has for the shadows at its edges.
  const plain = new CSSStyleSheet();
  plain.replaceSync(".scroll { background-image: none !important; }");
  document.adoptedStyleSheets.push(plain);
  const { violations } = await axe.run({
    // By default, axe runs WCAG A and AA and its best practices, but for the size of targets.
    ...(only ? { runOnly: only } : { rules: { "target-size": { enabled: true } } }),
    resultTypes: ["violations"],
    // Preloading waits ten seconds on a style sheet that imports another.
    preload: false,
  });
  document.adoptedStyleSheets.pop();
  return violations.map(({ id, nodes: [node] }) => `${id}: ${node.html} ${node.failureSummary}`);
}"""
COLOUR_AND_LAYOUT_RULES = [
    "color-contrast",
    "link-in-text-block",
    "scrollable-region-focusable",
    "target-size",
]


@contextmanager
def chromium(path, *flags, back_from_memory=False):
    """Playwright turns off the back/forward cache, which people's browsers have."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            args=[*QUIET, *flags, *[KEEP_NO_STORE_PAGES] * back_from_memory],
            ignore_default_args=["--disable-back-forward-cache"] * back_from_memory,
        )
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def browser(installed):
    """Yield Chromium. Django refuses queries while Playwright runs, so browser tests have their own files."""
    with chromium(installed("chromium")) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Open a site in a new window, signed in. The test fails on a script error or a blocked resource."""
    contexts, problems = [], []

    def note(message):
        if (
            message.type == "error"
            and "Failed to load resource" not in message.text
            and "htmx:" not in message.text
            and "Response Status Error Code 401" not in message.text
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


def findings(page):
    """Return axe's findings on the page, then on a phone in dark mode, and any overflow there."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found, size = page.evaluate(RUN_AXE), page.viewport_size
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    found += [f"dark phone: {each}" for each in page.evaluate(RUN_AXE, COLOUR_AND_LAYOUT_RULES)]
    if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
        found.append(f"phone: overflows to {width} px")
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(size)
    return found
