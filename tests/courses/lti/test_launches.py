"""A launch lets in the person whom the LMS names, once, and nobody else."""

import re
import time
from datetime import timedelta
from html import unescape

import jwt
import pytest
from django.test import Client
from django.utils import timezone

from courses.lti import launches
from courses.models import Member, User
from courses.models.lti import CourseLink, Launch
from tests.cast import Person
from tests.courses.lti.conftest import begin, launch
from tests.courses.lti.platforms import INSTRUCTOR, LTI, PICKER, ROLE, Answer

TREES = {f"{LTI}custom": {"foldwise_target": "assignment:trees"}}


def text(response):
    return unescape(response.content.decode())


def signed_in(response):
    return response.wsgi_request.user


def refused(response, reason):
    return response.status_code >= 400 and reason in text(response) and signed_in(response).is_anonymous


def test_a_student_is_in_with_no_password_and_has_one_account(lms, later):
    lms.add("7", "Zoë Student")
    first = launch(lms, "7", **TREES)
    assert first.request["PATH_INFO"] == "/courses/example/assignments/trees/"
    later()
    lms.people["7"]["email"] = "changed@lms.example"
    assert signed_in(launch(lms, "7")) == signed_in(first) == User.objects.get(name="Zoë Student")
    assert signed_in(first).memberships.get().role == "student"


def test_a_launch_replaces_whoever_was_signed_in(lms, student):
    lms.add("7")
    assert signed_in(launch(lms, "7", student.client)).name == "Person 7"


def test_each_fault_of_a_token_is_refused_by_name(lms):
    lms.add("7")
    now = int(time.time())
    for reason, claims in [
        ("signature", {"signed_by": "tool"}),
        ("issuer", {"iss": "https://another.example"}),
        ("audience", {"aud": "client-2"}),
        ("audience", {"aud": ["client-1", "client-2"], "azp": "client-2"}),
        ("deployment “other”", {f"{LTI}deployment_id": "other"}),
        ("too old", {"iat": now - 900, "exp": now - 600}),
        ("in the future", {"iat": now + 900}),
        ("Must have a user", {"sub": ""}),
        ("expected 1.3.0", {f"{LTI}version": "1.1"}),
        ("only links and the picker", {f"{LTI}message_type": "LtiSubmissionReviewRequest"}),
        ("inside a course", {f"{LTI}context": None}),
        ("cannot be read", {f"{LTI}roles": "Learner"}),
        ("not been linked", {f"{LTI}context": {"id": "another"}}),
        ("Only the students and teachers", {f"{LTI}roles": [f"{ROLE}#Mentor"]}),
    ]:
        assert refused(launch(lms, "7", **claims), reason), reason
    assert not User.objects.filter(name="Person 7").exists()


def test_a_wrong_old_or_reused_state_is_refused(lms, client, time_machine):
    lms.add("7")
    asked, other = begin(lms, client), begin(lms, client)
    token = lms.token_for("7", asked["nonce"])

    def post(state, token=token):
        return client.post("/lti/launch/", {"state": state, "id_token": token}, follow=True)

    unsigned = jwt.encode(
        jwt.decode(token, options={"verify_signature": False}), None, "none", {"kid": "platform"}
    )
    assert refused(post(asked["state"], unsigned), "signature")
    assert refused(post(asked["state"], "junk"), "cannot be read")
    assert refused(post("made up"), "state did not come from this site")
    assert refused(post(other["state"]), "does not answer the state")
    entered = post(asked["state"])
    assert signed_in(entered).name == "Person 7"
    client.logout()
    assert refused(post(asked["state"]), "used already")
    assert refused(client.get(entered.redirect_chain[0][0]), "used already")
    time_machine.move_to(timezone.now() + timedelta(minutes=31))
    launches.delete_old_launches()
    assert not Launch.objects.exists()
    assert refused(post(asked["state"], lms.token_for("7", asked["nonce"])), "too old")


def test_a_launch_cannot_be_finished_in_another_browser(lms):
    lms.add("7")
    asked = begin(lms, Client())
    fields = {"state": asked["state"], "id_token": lms.token_for("7", asked["nonce"])}
    assert refused(Client().post("/lti/launch/", fields, follow=True), "another browser")


def test_an_unregistered_platform_is_refused_at_login(lms, client):
    for changes in ({"iss": "https://another.example"}, {"client_id": "client-2"}):
        fields = {"iss": lms.url, "client_id": "client-1", "login_hint": "hint", **changes}
        assert refused(client.post("/lti/login/", fields), "not registered here")


def test_a_new_key_of_the_platform_is_fetched_and_an_outage_is_named(lms, time_machine):
    lms.add("7")
    lms.key_name, lms.fault = "tool", lambda asked: "hang up"
    assert refused(launch(lms, "7"), "could not be reached")
    lms.fault = lambda asked: None
    time_machine.move_to(timezone.now() + timedelta(seconds=15))
    assert signed_in(launch(lms, "7")).name == "Person 7"
    lms.fault = lambda asked: Answer("Down", 503)
    assert signed_in(launch(lms, "7")).name == "Person 7"


def test_only_roles_in_the_course_count(lms):
    elsewhere = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    for subject, roles in {
        "student": [elsewhere, f"{ROLE}#Learner"],
        "assistant": [*INSTRUCTOR, f"{ROLE}/Instructor#TeachingAssistant"],
        "instructor": INSTRUCTOR,
    }.items():
        lms.add(f"a-{subject}-there", roles=roles)
        assert signed_in(launch(lms, f"a-{subject}-there")).memberships.get().role == subject


@pytest.mark.parametrize("product", ["moodle"])
def test_a_non_editing_teacher_is_made_no_instructor(lms, later):
    """Moodle calls one an instructor in a launch, and a learner in its roster."""
    as_instructor = {f"{LTI}roles": INSTRUCTOR}
    lms.add("early"), lms.add("late")
    assert signed_in(launch(lms, "early", **as_instructor)).memberships.get().role == "assistant"
    later()
    assert "but are a student here" in text(launch(lms, "late", **as_instructor))
    assert signed_in(launch(lms, "early", **as_instructor)).memberships.get().role == "assistant"


def test_a_teacher_comes_in_as_an_assistant_while_the_roster_cannot_be_read(lms):
    lms.add("7", roles=INSTRUCTOR)
    lms.fault = lambda asked: asked.path == "/members" and Answer("Down", 503)
    assert signed_in(launch(lms, "7")).memberships.get().role == "assistant"


def test_a_role_that_was_changed_here_stays(lms, instructor):
    lms.add("7", roles=INSTRUCTOR)
    member = signed_in(launch(lms, "7")).memberships.get()
    instructor.client.post(f"/courses/example/people/{member.pk}/role/", {"role": "assistant"})
    assert signed_in(launch(lms, "7")).memberships.get().role == "assistant"
    as_student = launch(lms, "teacher", **{f"{LTI}roles": [f"{ROLE}#Learner"]})
    assert signed_in(as_student).memberships.get().role == "instructor"


@pytest.mark.parametrize("answer", ["connect", "separate"])
def test_an_account_that_only_looks_like_theirs_takes_their_word(lms, student, answer):
    User.objects.filter(pk=student.user.pk).update(email="7@lms.example")
    lms.add("7", student.user.name)
    asked = launch(lms, "7", browser := Client())
    assert "Do you have an account here already?" in text(asked) and signed_in(asked).is_anonymous
    here = asked.request["PATH_INFO"]
    assert signed_in(browser.post(here, {"connect": ""})).is_anonymous
    if answer == "connect":
        browser.force_login(student.user)
    browser.post(here, {answer: ""})
    assert (signed_in(launch(lms, "7")) == student.user) == (answer == "connect")


def test_a_dropped_student_stays_out(lms, instructor):
    lms.add("7")
    member = signed_in(launch(lms, "7")).memberships.get()
    instructor.client.post(f"/courses/example/people/{member.pk}/drop/")
    assert refused(launch(lms, "7"), "You were dropped")


def test_a_link_to_what_is_not_open_or_has_gone_says_so(lms):
    lms.add("7")
    for target, said in {
        "assignment:later": "opens on Thu 15 Jan 2099",
        "lesson:gone": "not in this course",
    }.items():
        page = launch(lms, "7", **{f"{LTI}custom": {"foldwise_target": target}})
        assert page.request["PATH_INFO"] == "/courses/example/" and said in text(page)


def test_only_an_instructor_of_both_courses_can_link_them(unlinked, assistant, course):
    here = launch(unlinked, "teacher", assistant.client).request["PATH_INFO"]
    assert assistant.client.post(here, {"course": course.pk}).status_code == 404
    assert "Sign in to Foldwise once" in text(launch(unlinked, "teacher"))
    assert not CourseLink.objects.exists() and not User.objects.filter(name="Test instructor").exists()


def test_a_course_has_one_link_until_it_is_unlinked(lms, instructor, course):
    another = {f"{LTI}context": {"id": "context-2", "title": "ML 102"}}
    here = launch(lms, "teacher", browser := Client(), **another).request["PATH_INFO"]
    assert browser.post(here, {"course": course.pk}).status_code == 409
    instructor.client.post("/courses/example/gradebook/lms/unlink/")
    assert "Linked to <strong>ML 102" in text(browser.post(here, {"course": course.pk}, follow=True))
    assert Member.objects.get(course=course).role == "instructor"


def picker(lms, subject, **settings):
    settings = {
        "deep_link_return_url": f"{lms.url}/picked",
        "accept_types": ["ltiResourceLink"],
        "accept_presentation_document_targets": ["window"],
        **settings,
    }
    claims = {f"{LTI}message_type": "LtiDeepLinkingRequest", f"{PICKER}deep_linking_settings": settings}
    return launch(lms, subject, **claims)


def test_the_picker_answers_with_signed_links_and_signs_nobody_in(lms, client):
    page = picker(lms, "teacher", accept_multiple=True, data="opaque")
    assert signed_in(page).is_anonymous and "X-Frame-Options" not in page.headers
    action = re.search(r'action="([^"]+)"', text(page))[1]
    assert refused(page.client.get(action.removesuffix("pick/")), "another browser")
    answer = client.post(action, {"target": ["assignment:trees", "lesson:mixing", "assignment:made-up"]})
    message = lms.read_signed(answer.context["answer"], lms.url)
    trees, lesson = message[f"{PICKER}content_items"]
    assert trees["lineItem"]["resourceId"] == trees["custom"]["foldwise_target"] == "assignment:trees"
    assert "lineItem" not in lesson and message[f"{PICKER}data"] == "opaque"


def test_the_picker_is_for_teachers_and_keeps_to_what_the_lms_takes(lms, client):
    lms.add("7")
    assert refused(page := picker(lms, "7"), "Only a course's teachers") and "Later work" not in text(page)
    assert refused(picker(lms, "teacher", deep_link_return_url="javascript:alert(1)"), "no https:// address")
    action = re.search(r'action="([^"]+)"', text(picker(lms, "teacher")))[1]
    assert refused(client.post(action, {"target": ["course", "assignment:trees"]}), "Choose one.")


def test_only_the_pages_that_an_lms_opens_can_be_framed(lms):
    page = Person("someone").client.get("/")
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    framed = Client().get("/lti/login/", {"iss": lms.url, "login_hint": "hint"})
    assert "frame-ancestors *" in framed["Content-Security-Policy"] and 'target="_blank"' in text(framed)
