import pytest
from django.test import Client

from courses.people.roster import enrol
from courses.people.tokens import sign_in_path
from grader.results import Unreadable


def test_a_newcomer_signs_up_and_joins_with_a_code_typed_any_way(course):
    client = Client()
    assert client.get("/courses/example/").url.startswith("/accounts/login/")
    client.post(
        "/accounts/signup/", {"name": "Test Newcomer", "username": "New", "password1": "plum-tree-71"}
    )
    assert client.get("/courses/example/").status_code == 404
    assert b"No course has that code" in client.post("/join/", {"code": "WRONG"}, follow=True).content
    typed = f" {course.join_code[:5]}-{course.join_code[5:]}".lower()
    assert b"Example course" in client.post("/join/", {"code": typed}, follow=True).content
    assert course.members.get().role == "student"


def test_only_an_instructor_sets_roles_and_the_last_one_stays(instructor, assistant, student):
    def promote(by, whom, role):
        return by.client.post(f"/courses/example/people/{whom.member.pk}/role/", {"role": role}).status_code

    assert [promote(by, student, "assistant") for by in (student, assistant, instructor)] == [404, 404, 302]
    assert promote(instructor, instructor, "student") == 403


def test_a_token_is_shown_once_and_can_be_revoked(student):
    token = student.client.post("/account/", {"tokens": "new"}).context["token"]
    api = Client(headers={"Authorization": f"Bearer {token}"})
    assert token not in student.page("/account/")
    assert api.get("/api/submissions/0").status_code == 404
    student.client.post("/account/", {"tokens": "revoke"})
    assert api.get("/api/submissions/0").status_code == 401


def test_a_roster_is_safe_to_repeat_and_its_links_work_once(course):
    sheet = b"Username;Name;Section\n000123;Test One;A\nTwo;Test Two;B\n"
    first = enrol(course, sheet, "class.csv")
    assert first.added == ["000123", "two"]
    again = enrol(course, sheet.replace(b";B", b";C"), "class.csv")
    assert (again.added, again.updated, again.unchanged) == ([], ["two"], ["000123"])
    link, client = sign_in_path(first.created[0]), Client()
    client.post(client.get(link).url, {"password1": "plum-tree-71", "password2": "plum-tree-71"})
    assert client.get("/courses/example/").status_code == 200
    assert Client().get(link, follow=True).context["token_fail"]


def test_one_bad_row_enrols_nobody(course):
    with pytest.raises(Unreadable, match="two"):
        enrol(course, b"username,role\none,student\ntwo,dean\n", "class.csv")
    assert not course.members.exists()
