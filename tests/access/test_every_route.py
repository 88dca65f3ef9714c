"""Every address of the site, asked for by every kind of person, against the table in `rules.py`."""

import inspect
import re
from urllib.parse import parse_qsl, quote, urlencode

import pytest
from django.apps import apps
from django.urls import get_resolver, resolve

from courses.models import Member, User
from courses.models.competitions import Seat
from exercises.models import Job
from tests.access.forms import Forms
from tests.access.rules import ANYONE, RULES, SECRETS
from tests.cast import Person

pytestmark = [pytest.mark.thorough, pytest.mark.django_db]

# Opening a page begins the reader's own work on it, or asks the worker for a preview.
BEGUN_BY_LOOKING = {"courses_work", "exercises_variant", "courses_editorjob", "exercises_job"}
# A view marked `repeatable` may note that the student was active, and may run their code again for free.
FREE_TO_REPEAT = {"courses_work", "exercises_submission", "exercises_job"}
# Past 64 bits, past what `int` reads, and what PostgreSQL cannot store.
JUNK = ["9" * 30, "9" * 5000, "a\0'<²"]
# The names and usernames of the course's students.
STUDENTS = re.compile(r"(?<![\w-])(name-of-the-owner|owner|classmate|Test (dropped|guest|waiting))(?![\w'-])")
NUMBERED = re.compile(r"\{(?!course\})\w+\}")


@pytest.fixture(scope="module")
def rules(world):
    return [rule.filled(world.things) for rule in RULES]


@pytest.fixture(scope="module")
def walk(world, rules):
    """Each rule, method and person, with the answer."""
    return [
        (rule, method, who, world.ask(who, method, rule.path, rule.form))
        for rule in rules
        for method in rule.methods
        for who in sorted(ANYONE)
    ]


@pytest.fixture(scope="module")
def shown(world, walk):
    """Each person with each answer, and with the parts of pages that a page's script would fetch."""
    return [(who, answer) for _, _, who, answer in walk] + [
        (who, world.ask(who, method, rule.path, rule.form, **{"HX-Request": "true"}))
        for rule, method, who, _ in walk
        if who in ("owner", "assistant") and who in rule.methods[method]
    ]


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def matched(rule):
    return resolve(rule.path.partition("?")[0])


def insider(rule):
    """Someone who gets as far into this route as anyone does."""
    allowed = frozenset.intersection(*rule.methods.values()) or ANYONE
    return next(who for who in ("owner", "instructor", "administrator", *sorted(allowed)) if who in allowed)


def with_query(path, query):
    return f"{path}{'&' if '?' in path else '?'}{query}"


def assert_none(answers):
    if found := "\n".join(map(str, answers)):
        pytest.fail(found, pytrace=False)


def test_every_route_has_a_rule(rules):
    declared = {matched(rule).route for rule in rules}
    assert_none(sorted(set(routes(get_resolver().url_patterns)) - declared))


def test_those_who_may_get_past_the_guard(walk):
    assert_none(
        answer
        for rule, method, who, answer in walk
        if who in rule.methods[method] and (answer.is_refused or answer.status == 405 or answer.crash)
    )


def test_everyone_else_is_turned_away_and_changes_nothing(walk):
    assert_none(
        answer
        for rule, method, who, answer in walk
        if who not in rule.methods[method] and (not answer.is_refused or answer.written or answer.crash)
    )


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_is_seen_by_its_own_people_alone(shown, secret):
    seen = [(who, answer) for who, answer in shown if secret in answer.text]
    assert_none(answer for who, answer in seen if who not in SECRETS[secret])
    assert {who for who, _ in seen} == SECRETS[secret]


def as_assistant_of(world, section):
    """Put every student in section A. Returns each rule, method and answer to an assistant of `section`."""
    members = Member.objects.filter(course=world.course)
    members.filter(role="student").update(section="A")
    members.filter(user__username="section-assistant").update(section=section)
    return [
        (rule, method, world.ask("section-assistant", method, filled.path, filled.form, **headers))
        for rule in RULES
        for filled in [rule.filled(world.things)]
        for method, who in rule.methods.items()
        for headers in [{}, {"HX-Request": "true"}][: 1 + (method == "GET" and "assistant" in who)]
    ]


def test_an_assistant_of_another_section_sees_and_changes_nothing_of_its_students(world):
    answers = as_assistant_of(world, "B")
    assert_none(
        answer
        for rule, method, answer in answers
        if answer.crash or answer.is_refused == rule.for_another_section(method)
        # A form that names a student may be answered either way.
        if answer.crash or not (rule.acts_on_a_student and method != "GET")
    )
    assert_none(
        answer
        for rule, method, answer in answers
        if answer.written - BEGUN_BY_LOOKING and (answer.is_refused or rule.acts_on_a_student)
    )
    assert_none(
        f"{answer} shows {found[0]}"
        for rule, method, answer in answers
        if (found := STUDENTS.search(answer.text)) and not (rule.acts_on_a_student and method != "GET")
        # A sign-in link greets its owner, whoever holds it.
        if rule.path != "{sign_in_link}"
    )
    assert_none(answer for *_, answer in answers if "-of-the-owner" in answer.text)


def test_an_assistant_of_their_section_may_do_what_any_assistant_may(world):
    answers = as_assistant_of(world, "A, C")
    assert_none(
        answer
        for rule, method, answer in answers
        if answer.crash or answer.is_refused == ("assistant" in rule.methods[method])
    )
    assert sum(bool(STUDENTS.search(answer.text)) for *_, answer in answers) > 30


def test_only_a_declared_method_changes_anything(world, rules, walk):
    answers = [answer for _, method, _, answer in walk if method == "GET"]
    for rule in rules:
        if rule.get is None or rule.form:
            answers.append(answer := world.ask(insider(rule), "GET", with_query(rule.path, rule.form)))
            assert rule.get is not None or answer.status == 405 or answer.is_refused, answer
        if rule.post is None:
            answers.append(world.ask(insider(rule), "POST", rule.path))
    assert_none(answer for answer in answers if answer.written - BEGUN_BY_LOOKING or answer.crash)


def test_one_course_s_things_are_not_found_under_another_s_address(world):
    numbered = (
        rule for rule in RULES if rule.path.startswith("/courses/") and NUMBERED.search(rule.path + rule.form)
    )
    answers = [
        world.ask("other-instructor", method, rule.path, rule.form)
        for rule in (each.filled(world.things | {"course": "theirs"}) for each in numbered)
        for method in rule.methods
        # A GET sends no form, so only its address can name a thing.
        if method != "GET" or re.search(r"\d", rule.path)
    ]
    assert len(answers) > 30
    assert_none(answer for answer in answers if answer.status == 200 or answer.crash or answer.written)


def test_a_junk_part_of_an_address_breaks_nothing(world, rules):
    answers = []
    for rule in {matched(rule).route: rule for rule in reversed(rules)}.values():
        for value in matched(rule).kwargs.values():
            for junk in (JUNK[0], "0") if isinstance(value, int) else (JUNK[2],):
                part = re.compile(rf"(?<=/){re.escape(str(value))}(?=/|$)")
                for place in part.finditer(rule.path):
                    url = rule.path[: place.start()] + quote(junk) + rule.path[place.end() :]
                    answers.append(world.ask(insider(rule), next(iter(rule.methods)), url, rule.form))
    assert len(answers) > 200
    assert_none(answer for answer in answers if answer.crash)


def fields_of(rule, page):
    """The names that the route's page offers, and those that its module reads from a request."""
    source = inspect.getsource(inspect.getmodule(matched(rule).func))
    read = re.findall(r'(?:GET|POST)(?:\.get\(|\.getlist\(|\[)"(\w+)"', source)
    offered = re.findall(r'<(?:input|select|textarea)[^>]* name="([^"]+)"', page)
    return {"q", "page", *read, *offered}


def test_empty_and_junk_fields_break_nothing(world, walk):
    answers = []
    pages = {
        rule: answer.text for rule, method, who, answer in walk if (method, who) == ("GET", insider(rule))
    }
    for rule in {rule: None for rule, *_ in walk if any(rule.methods.values())}:
        who, sound = insider(rule), dict(parse_qsl(rule.form))
        names = fields_of(rule, pages.get(rule, ""))
        for method in rule.methods:
            if method == "GET":
                forms = [dict.fromkeys(names, junk) for junk in JUNK[1:]]
                answers += [world.ask(who, method, with_query(rule.path, urlencode(each))) for each in forms]
                continue
            # One field at a time too, as the first bad one can hide the rest.
            forms = [{}, *(dict.fromkeys(names, junk) | sound for junk in JUNK[1:])]
            forms += [sound | {name: junk} for name in sound for junk in JUNK]
            answers += [world.ask(who, method, rule.path, urlencode(each)) for each in forms]
    assert_none(answer for answer in answers if answer.crash)


def repeats(world, presses, **headers):
    """Post each form twice. Returns the routes that wrote, and the answers of those that acted again."""
    wrote, again = set(), []
    for who, url, form in presses:
        first, second, changed = world.ask.twice(who, url, form, **headers)
        view = resolve(url.partition("?")[0])
        if first.written and first.status < 400:
            wrote.add(view.route)
        if changed - (FREE_TO_REPEAT if hasattr(view.func, "repeatable") else set()) or second.crash:
            again.append(second)
    return wrote, again


def ruled_presses(rules, key):
    return [
        (insider(rule), rule.path, f"{rule.form}&{key}")
        for rule in rules
        if rule.post and not rule.path.startswith("/api/") and not rule.form.startswith("{")
    ]


def test_every_route_acts_once_on_a_form_sent_twice(world, rules):
    wrote, again = repeats(world, ruled_presses(rules, "_once=page"))
    assert_none(again)
    assert len(wrote) > 35


def test_a_form_that_acts_twice_is_found(world, rules):
    _, again = repeats(world, ruled_presses(rules, "no_key="))
    assert len(again) > 10


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["whole page", "htmx"])
def test_every_button_on_every_page_acts_once_when_pressed_twice(world, walk, headers):
    presses = {
        # Without the token, which differs from page to page, so that a button on many pages is pressed once.
        (url, re.sub(r"csrfmiddlewaretoken=\w+", "", form)): (who, url, form)
        for rule, method, who, answer in walk
        if (method, who) == ("GET", insider(rule)) and who != "stranger"
        for url, form in Forms(answer.text, rule.path).presses
    }
    assert_none(url for _, url, form in presses.values() if "csrfmiddlewaretoken=" not in form)
    wrote, again = repeats(world, presses.values(), **headers)
    assert_none(again)
    assert len(wrote) > 30


def every_row():
    return {
        model.__name__: list(model._base_manager.values_list())
        for model in apps.get_models(include_auto_created=True)
    }


@pytest.mark.parametrize("name", ["owner", "instructor"])
@pytest.mark.parametrize("in_the_course", [False, True])
def test_merging_an_account_that_has_one_of_everything_loses_no_row(world, name, in_the_course):
    ended, kept = world.people[name].user, Person("kept", world.course if in_the_course else None).user
    Job.objects.all().delete()
    url, form, before = f"/site/people/{kept.pk}/merge/", f"other={name}", every_row()
    key = re.search(r'name="confirmed" value="(\w+)"', world.ask("administrator", "POST", url, form).text)[1]
    world.ask("administrator", "POST", url, f"{form}&confirmed={key}", undo=False)
    after = every_row()
    assert not User.objects.filter(pk=ended.pk).exists()
    fewer = {table for table, rows in before.items() if len(after[table]) < len(rows)}
    # The account's secrets end with it, and a group that nobody has joined ends when two places become one.
    assert fewer - {"Token", "SignInLink"} <= {"User", *["Member", "Team", "Seat"] * in_the_course}
    assert Seat.objects.filter(work__member__user=kept).exists() == (name == "owner")
    # `exercises` names a person by text, which no foreign key leads to.
    assert [table for table, rows in after.items() if any(ended.owner in row for row in rows)] == []
