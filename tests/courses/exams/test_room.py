import re

import pytest
from django.test import Client

from tests.cast import sweep
from tests.courses.authoring.pages import Tab, drafted
from tests.courses.example import GINI
from tests.courses.exams.example_exam import type_code, with_code, work_of
from tests.courses.gradebook.pages import EXAM, post, said, sit

ROOM = f"{EXAM}room/"
INSIDE, OUTSIDE = "192.0.2.77", "198.51.100.5"


@pytest.fixture
def exam(publish, at):
    publish(with_code(more="    networks: [192.0.2.1/24, '2001:db8::/32']"))
    at("2099-03-01 10:00")


def move(person, address):
    for client in (person.client, person.api):
        client.defaults["REMOTE_ADDR"] = address


def test_no_route_of_a_running_sitting_answers_outside_the_room(exam, student, drain):
    move(student, OUTSIDE)
    assert OUTSIDE in said(student, EXAM)
    sit(student, hand_in=False)
    assert not student.member.sittings.exists()
    move(student, INSIDE)
    sit(student, hand_in=False)
    type_code(student, GINI)
    work = f"/work/{work_of(student).pk}/"
    run = re.search(r"/runs/\d+", student.press(f"{work}run/", source=GINI).text)[0]
    drain()
    move(student, OUTSIDE)
    replies = [
        *map(student.client.get, (EXAM, f"{run}/", f"{work}files/train.csv")),
        *map(student.press, (f"{work}run/", f"{EXAM}hand-in/", f"{run}/cancel/", "/account/data/")),
        student.api.get(f"/api{run}"),
    ]
    assert [(each.status_code, OUTSIDE in each.text) for each in replies] == [(403, True)] * len(replies)
    assert OUTSIDE in student.client.get(f"{EXAM}clock/").json()["refusal"]
    assert list(type_code(student, "gini = 0")) == ["refused"]
    read = student.client.post("/drafts/", {work_of(student).pk: {}}, "application/json")
    assert "counts" not in read.text
    move(student, "::ffff:192.0.2.9")
    assert "sum(counts)" in student.page(EXAM)


def test_only_a_trusted_proxy_can_say_that_an_address_is_inside(exam, student):
    def is_admitted(peer, forwarded):
        client = Client(REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})
        client.force_login(student.user)
        return "is not in it" not in client.get(EXAM).text

    assert is_admitted("127.0.0.1", INSIDE) and is_admitted("127.0.0.1", "2001:db8::1")
    assert not is_admitted("127.0.0.1", f"{INSIDE}, {OUTSIDE}")
    assert not is_admitted(OUTSIDE, INSIDE)


def test_what_arrives_from_outside_after_the_end_is_kept_with_a_warning(exam, student, instructor, at):
    move(student, INSIDE)
    sit(student, hand_in=False)
    move(student, OUTSIDE)
    at("2099-03-01 10:31")
    sweep()
    assert type_code(student, GINI)["late"] and "after the end" in said(student, EXAM)
    assert "came from outside the exam room" in said(instructor, f"{EXAM}late-answers/")


def test_staff_exempt_one_student_on_record(exam, student, classmate, assistant):
    assert "outside the exam room" in said(assistant, ROOM)
    post(assistant, ROOM, students="student", reason="In hospital")
    assert "1 student exempt" in said(assistant, EXAM)
    for person in (student, classmate):
        sit(person, hand_in=False)
    assert "fields" in type_code(student, GINI) and not classmate.member.sittings.exists()
    post(assistant, ROOM, withdraw=student.member.pk)
    assert student.client.get(EXAM).status_code == 403
    assert [each.made_by for each in student.member.changes.all()] == [assistant.user] * 2


def test_the_editor_s_form_takes_networks_and_code(exam, instructor, course):
    tab = Tab(instructor, "assignments/midterm/")
    assert "will not publish" not in tab.html and "Networks of the exam room" in tab.html
    assert tab.send({"f.networks.0": "10.0.0.0/33"}) == 400 and "such as 192.0.2.0/24" in tab.html
    assert tab.send({"f.networks.0": "10.0.0.0/8"}) == 302
    assert "10.0.0.0/8" in drafted(course, "course.yaml")
