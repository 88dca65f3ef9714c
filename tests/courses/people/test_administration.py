import re

import pytest
from click.testing import CliRunner
from django.test import Client

from courses.demo.site import demo_accounts
from courses.models import User
from courses.people.administration import setup_path
from foldwise.cli import main
from tests.courses.people.sign_in import PASSWORD, links_in, signed_in_as, use


def creates_courses(username):
    return User.objects.get(username=username).has_perm("courses.add_course")


@pytest.mark.thorough
def test_only_the_printed_link_makes_the_first_administrator_and_only_once(student):
    def set_up(path, username):
        form = {"name": "Test Admin", "username": username, "password": PASSWORD, "again": PASSWORD}
        return Client().post(path, form, follow=True)

    path = setup_path()
    assert set_up(path[:-3] + "/", "stranger").status_code == 404
    assert "taken" in set_up(path, "Student").text
    assert "Site administration" in set_up(path, "first").text
    assert (set_up(path, "second").status_code, setup_path()) == (404, None)
    assert User.objects.get(is_superuser=True).username == "first"


def test_the_command_promotes_no_one_who_merely_took_the_username(sign_up):
    sign_up("admin", "Quick")
    assert "--existing" in CliRunner().invoke(main, ["admin", "admin"]).output
    assert not creates_courses("admin")
    client = use(re.search(r"/start/\S+", CliRunner().invoke(main, ["admin", "Head"]).output)[0])
    assert (signed_in_as(client), client.get("/site/").status_code) == ("head", 200)


def test_the_administrator_makes_an_instructor_and_decides_who_creates_courses(administrator, course):
    page = administrator.client.post("/site/people/", {"name": "Test Lecturer", "username": "lecturer"}).url
    assert not creates_courses("lecturer")
    administrator.client.post(f"{page}rights/", {"creates": "on"})
    assert creates_courses("lecturer")
    administrator.client.post(f"{page}teach/", {"course": "example"})
    assert "taught by" in administrator.page("/site/")
    [link] = links_in(administrator.client.post("/site/courses/example/links/"))
    assert use(link).get("/courses/example/people/import/").status_code == 200
    administrator.client.post(f"{page}rights/")
    assert not creates_courses("lecturer")
    assert administrator.client.post(f"/site/people/{administrator.user.pk}/rights/").status_code == 403


def test_the_site_pages_are_the_administrators_alone(instructor, student):
    actions = ("", "rights/", "teach/", "link/", "export/", "erase/")
    paths = [
        "",
        "people/",
        "courses/example/links/",
        *(f"people/{student.user.pk}/{each}" for each in actions),
    ]
    assert {instructor.client.post(f"/site/{path}").status_code for path in paths} == {404}


def test_the_demo_instructor_may_create_courses(course):
    assert {name: creates_courses(name) for name in demo_accounts(course)} == {
        "demo-student": False,
        "demo-instructor": True,
    }
