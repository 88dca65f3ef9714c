"""Every page in Chromium: axe in light and dark, a clean console, and no overflow on a phone.

The pages come from `rules.py`, which `test_every_route.py` holds to the URL configuration.
"""

import re
from collections import defaultdict

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import resolve

from courses.models import User
from exercises.models import Job
from tests.access.browser_relay import Page, finished, inspect, relaying
from tests.access.rules import INSTRUCTOR, OWNER, RULES, STRANGER, Rule, under
from tests.browsing import chromium

pytestmark = [pytest.mark.django_db, pytest.mark.thorough]

# Routes whose page depends on the kind of thing that they are given.
OTHER_KINDS = [
    Rule("/no-such-page/", STRANGER),
    Rule("/submissions/{model}/", OWNER),
    *under(
        "/courses/{course}/",
        Rule("search/?q=words", OWNER),
        Rule("marks/homework/", OWNER),
        Rule("assignments/homework/exercises/irises/", OWNER),
        Rule("assignments/homework/exercises/why/", OWNER),
        Rule("insight/assignments/homework/exercises/gini/", INSTRUCTOR),
        Rule("insight/assignments/quiz/exercises/quizzed/", INSTRUCTOR),
        Rule("insight/students/{member}/work/{round}/", INSTRUCTOR),
        Rule("edit/wizard/{unread}/", INSTRUCTOR),
        Rule("edit/exercises/irises/", INSTRUCTOR),
        Rule("edit/exercises/examined/", INSTRUCTOR),
        Rule("edit/assignments/cup/", INSTRUCTOR),
    ),
]
# Each is put into a sound page, and must bring the finding that it is named for.
FAULTS = {
    "heading-order": "<h4>Too deep</h4>",
    "color-contrast": '<div class="scroll"><font color="#dddddd">Pale, in a table\'s frame</font></div>',
    "dark phone: color-contrast": '<font color="#222222">Dim</font>',
    "phone: overflows": '<hr width="400">',
    "console: .*Content Security Policy": '<p style="margin: 0">Inline</p>',
    "console: .*404": '<img src="/static/missing.png" alt="">',
    "script: ": '<script src="/static/js/site.js"></script>',
}


def is_whole(page):
    content = b"" if page.response.streaming else page.response.content
    # What a POST began is undone, so its page would wait for nothing. A GET shows the same page.
    waits_in_vain = page.method != "GET" and b"load delay:" in content
    return content.lstrip().lower().startswith(b"<!doctype html") and not waits_in_vain


def asked(world, rule, method):
    """The answers to those who may ask or, where nobody may, to a student."""
    allowed = rule.methods[method] or OWNER
    people = [who for who in ("stranger", "owner", "instructor") if who in allowed] or [min(allowed)]
    for who in people if method == "GET" else people[:1]:
        with transaction.atomic():
            response = finished(world, who, method, rule.path, rule.form if method != "GET" else "")
            transaction.set_rollback(method != "GET")
        yield Page(who, method, rule.path, response)


def distinct(pages):
    """Without those that add no kind of element to an earlier page of the same title."""
    seen = defaultdict(set)
    for page in pages:
        head, _, main = page.response.text.partition("<main")
        title = re.search("<title>(.*)</title>", head, re.DOTALL)[1]
        elements = set(re.findall(r'<(\w+)(?:[^>]* class="([^"]*)")?', main))
        earlier = seen[title, page.response.status_code >= 400 or resolve(page.url.partition("?")[0]).route]
        if not elements <= earlier:
            earlier |= elements
            yield page


def rewritten(world, url, rewrite):
    """A page that no request brings about at will, under the site's own headers."""
    response = world.ask.send("stranger", "GET", "/accounts/login/")
    response.content = rewrite(response.text)
    del response["Content-Length"]
    return Page("stranger", "GET", url, response)


@pytest.fixture(scope="module")
def pages(world):
    staff, member = world.instructor.client, world.things["member"]
    staff.post(f"/courses/ours/gradebook/students/{member}/homework/", {"points": 9, "reason": "Agreed"})
    wizard = staff.post("/courses/ours/edit/wizard/", {"file": SimpleUploadedFile("new.csv", b"a,b\n1,2")})
    world.things["unread"] = wizard.url.split("/")[-2]
    # That table and the world's publication stay waiting, which is a page too.
    Job.objects.all().delete()
    rules = [rule.filled(world.things) for rule in RULES + OTHER_KINDS]
    answers = [page for rule in rules for method in rule.methods for page in asked(world, rule, method)]
    with transaction.atomic():
        User.objects.update(is_superuser=False)
        answers += asked(world, Rule(world.things["setup_link"], STRANGER), "GET")
        transaction.set_rollback(True)
    return [*distinct(filter(is_whole, answers))] + [
        rewritten(world, f"/{name}", lambda _, name=name: render_to_string(name))
        for name in ("500.html", "403_csrf.html")
    ]


@pytest.fixture(scope="module")
def faulty(world):
    def spoilt(number, fault):
        return rewritten(world, f"/fault/{number}", lambda html: html.replace("</main>", f"{fault}</main>"))

    return {name: spoilt(number, FAULTS[name]) for number, name in enumerate(FAULTS)}


@pytest.fixture(scope="module")
def found(world, pages, faulty, installed):
    # No page lives long enough to repay the optimising compiler.
    with relaying(world) as server, chromium(installed("chromium"), "--js-flags=--max-opt=1") as browser:
        return inspect([*pages, *faulty.values()], server, browser)


def test_every_page_is_accessible_quiet_and_fits_a_phone(pages, found):
    assert len(pages) > 100
    if report := "\n".join(f"{page}: {each}" for page in pages for each in found[str(page)]):
        pytest.fail(report, pytrace=False)


def test_no_page_is_missed_for_a_wrong_address(world, pages):
    shown = {page.url for page in pages if page.response.status_code == 200}
    assert {rule.filled(world.things).path for rule in OTHER_KINDS[1:]} <= shown


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found(faulty, found, name):
    assert any(re.match(name, each) for each in found[str(faulty[name])]), found[str(faulty[name])]
