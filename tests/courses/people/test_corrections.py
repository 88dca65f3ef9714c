"""What a later roster may change of an account, and what it must ask about."""

import re

import pytest
from django.test import Client

from courses.identity.rows import row_from
from courses.models import User
from courses.people.roster import Decisions, enrol
from tests.courses.people.sign_in import PASSWORD, PEOPLE, links_in, signed_in_as, use

HEAD = "name,email,student id\n"
ONE = f"{HEAD}Test One,one@example.edu,101\n"


def text_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page.text).split())


def sign_in(login, password=PASSWORD):
    (client := Client()).post("/accounts/login/", {"login": login, "password": password})
    return signed_in_as(client)


@pytest.fixture
def one(import_roster, instructor):
    """Return a rostered student who has chosen a password."""
    import_roster(ONE)
    use(*links_in(instructor.client.post(f"{PEOPLE}links/")))
    return User.objects.get(username="one@example.edu")


@pytest.mark.parametrize(
    "row", ["Mock Two,one@example.edu,202", "Test Two,one@example.edu,202", "Mock Two,one@example.edu,"]
)
def test_a_known_address_with_another_name_or_id_is_a_doubt(course, colleague, preview, import_roster, row):
    import_roster(ONE)
    shown = text_of(preview(f"{HEAD}{row}\n"))
    assert "1 for you to decide" in shown and f"Full name: Test One → {row[:8]}" in shown
    assert "1 doubtful" in import_roster(f"{HEAD}{row}\n", {"likely": "on"}).text
    assert "1 doubtful" in import_roster(f"{HEAD}{row}\n", by=colleague).text
    import_roster(f"{HEAD}{row}\n", {"account:one@example.edu": "none of them"})
    assert "1 unchanged" in import_roster(f"{HEAD}{row}\n").text
    names = course.members.filter(role="student").order_by("pk").values_list("user__name", "identity__name")
    assert list(names) == [("Test One", "Test One"), (row[:8], row[:8])]


def test_a_corrected_address_reaches_the_account(
    one, colleague, preview, import_roster, settings, mailoutbox
):
    sheet, settings.SENDS_MAIL = ONE.replace("one@", "t.one@"), True
    assert "Account&#x27;s address: one@example.edu → t.one@example.edu" in text_of(preview(sheet))
    import_roster(sheet)
    assert (sign_in("one@example.edu"), sign_in("t.one@example.edu")) == (None, "t.one@example.edu")
    for address in ("one@example.edu", "t.one@example.edu"):
        Client().post("/accounts/password/reset/", {"email": address})
    assert [mail.to for mail in mailoutbox] == [["t.one@example.edu"]]
    import_roster(sheet, by=colleague)
    assert one.memberships.count() == 2
    assert list(one.aliases.values_list("pk", flat=True)) == ["t.one@example.edu"]


def test_an_address_that_opens_another_course_stays_and_makes_no_second_account(
    one, colleague, preview, import_roster
):
    import_roster(ONE, by=colleague)
    sheet = ONE.replace("one@", "t.one@")
    assert "stays one@example.edu. The account opens more than this course" in text_of(preview(sheet))
    import_roster(sheet)
    one.refresh_from_db()
    assert (one.username, one.email, one.aliases.count()) == ("one@example.edu", "one@example.edu", 1)
    one.memberships.filter(course=colleague.course).delete()
    assert "0 added, 1 doubtful" in import_roster(sheet, by=colleague).text


def test_a_corrected_address_that_another_account_has_is_not_taken(one, sign_up, preview):
    sign_up("other", "Mock Other", "t.one@example.edu", join=False)
    assert "Another account has t.one@example.edu" in text_of(preview(ONE.replace("one@", "t.one@")))


def test_a_name_changes_in_two_courses_and_an_unchanged_roster_does_not_undo_it(
    colleague, preview, import_roster
):
    import_roster(ONE)
    import_roster(ONE, by=colleague)
    import_roster(ONE.replace("Test One", "Mock Uno"))
    import_roster(ONE.replace("name,", "section,name,").replace("Test One", "B,Test One"), by=colleague)
    assert User.objects.get(email="one@example.edu").name == "Mock Uno"
    again = text_of(preview(ONE.replace("Test One", "Test Eins"), by=colleague))
    assert "stays Mock Uno. They chose it, or another course" in again


def test_a_link_outlives_another_courses_import_and_only_the_first_course_makes_another(
    instructor, colleague, import_roster
):
    import_roster(ONE)
    [link] = links_in(instructor.client.post(f"{PEOPLE}links/"))
    import_roster(ONE, by=colleague)
    assert len(links_in(instructor.client.post(f"{PEOPLE}links/"))) == 1
    assert links_in(colleague.client.post("/courses/other/people/links/")) == []
    assert signed_in_as(use(link)) == "one@example.edu"
    member = instructor.course.members.get(role="student")
    assert instructor.client.post(f"{PEOPLE}{member.pk}/link/").status_code == 403


def test_a_canvas_login_that_is_an_address_gets_the_reset_mail(import_roster, settings, mailoutbox):
    settings.SENDS_MAIL = True
    import_roster('Student,ID,SIS User ID,SIS Login ID,Section\n"One, Test",7,0042,One@example.edu,A\n')
    Client().post("/accounts/password/reset/", {"email": "one@example.edu"})
    assert [mail.to for mail in mailoutbox] == [["one@example.edu"]]


@pytest.mark.parametrize("way", ["mail", "link"])
def test_a_new_password_works_at_once_after_a_lock_out(instructor, sign_up, settings, mailoutbox, way):
    settings.SENDS_MAIL = True
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"login_failed": "2/5m/key"}
    sign_up("one", "Test One", "one@example.edu")
    for login in ("one", "one@example.edu"):
        assert [sign_in(login, guess) for guess in ("a", "b", PASSWORD)] == [None] * 3
    if way == "mail":
        (client := Client()).post("/accounts/password/reset/", {"email": "one@example.edu"})
        form = client.get(re.search(r"http://\S+", mailoutbox[0].body)[0]).url
        client.post(form, {"password1": "pear-tree-82", "password2": "pear-tree-82"})
    else:
        member = instructor.course.members.get(role="student")
        use(*links_in(instructor.client.post(f"{PEOPLE}{member.pk}/link/")), "pear-tree-82")
    assert [sign_in(login, "pear-tree-82") for login in ("one", "one@example.edu")] == ["one", "one"]


def test_a_number_once_read_from_canvass_class_roster_is_put_right(course, import_roster):
    enrol(
        course, [row_from({"name": "Test One", "email": "one@example.edu", "student_id": "7"})], Decisions()
    )
    import_roster(
        "Student Name,Student ID,Student SIS ID,Email,Section Name\nTest One,7,0042,one@example.edu,A\n"
    )
    member = course.members.get(role="student")
    assert (member.section, member.identity) == (
        "A",
        {"name": "Test One", "email": "one@example.edu", "canvas_id": "7", "sis_user_id": "0042"},
    )


def test_an_administrator_edits_an_account_on_record(one, administrator, colleague, import_roster, student):
    page = f"/site/people/{one.pk}/"
    form = {
        "name": "Mock Uno",
        "username": "Uno",
        "email": "uno@example.edu",
        "aliases": "one@example.edu, u1",
    }
    taken = administrator.client.post(f"{page}edit/", form | {"username": "student"})
    assert (taken.status_code, "merge the two" in taken.text) == (400, True)
    assert administrator.client.post(f"{page}edit/", form | {"_shown": "earlier"}).status_code == 409
    administrator.client.post(f"{page}edit/", form)
    assert [sign_in(login) for login in ("one@example.edu", "uno", "uno@example.edu")] == [None, "uno", "uno"]
    assert "username: one@example.edu → uno" in administrator.page(page)
    import_roster("username\nu1\n", by=colleague)
    assert one.memberships.count() == 2
