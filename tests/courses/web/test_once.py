from datetime import timedelta

import pytest
from django.db import transaction
from django.http import HttpResponse
from django.test import RequestFactory
from django.utils import timezone

from courses.models.forms import SentForm
from courses.web import once
from courses.web.shown import fingerprint, require_shown
from exercises.submissions import Refused

MAKE = {"tokens": "new", "token_name": "Laptop", "_once": "page"}


def test_a_repeat_does_nothing_and_says_so_on_the_page_that_it_came_from(student):
    student.client.post("/account/", MAKE)
    again = student.client.post("/account/", MAKE, headers={"Referer": "http://testserver/account/"})
    assert (again.url, student.user.tokens.count()) == ("http://testserver/account/", 1)
    assert "not done again" in student.page("/account/")
    assert student.client.post("/account/", MAKE, headers={"Referer": "https://example.org/"}).url == "/"
    assert student.press("/account/", **MAKE)["HX-Redirect"] == "/"


def test_a_repeat_goes_where_the_first_went(instructor):
    form = {"kind": "lesson", "title": "Forests", "_once": "page"}
    first, second = (instructor.client.post("/courses/example/edit/add/", form) for _ in range(2))
    assert first.url == second.url == "/courses/example/edit/lessons/forests/"


def test_another_page_other_fields_or_another_person_is_no_repeat(student, classmate):
    for form in (MAKE, MAKE | {"_once": "other"}, MAKE | {"token_name": "Colab"}):
        student.client.post("/account/", form)
    classmate.client.post("/account/", MAKE)
    assert (student.user.tokens.count(), classmate.user.tokens.count()) == (3, 1)


def test_a_refused_form_can_be_sent_again(student, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("courses.people.tokens.MAX_TOKENS", 0)
        assert student.client.post("/account/", MAKE).status_code == 400
    assert student.client.post("/account/", MAKE).context["token"]


@pytest.mark.parametrize("rolled_back", [False, True])
def test_a_preview_whose_writes_are_rolled_back_can_be_shown_again(student, rolled_back):
    def view(request):
        with transaction.atomic():
            student.user.tokens.create(digest="one")
            transaction.set_rollback(rolled_back)
        return HttpResponse()

    request = RequestFactory().post("/", {"_once": "page"})
    request.user = student.user
    middleware = once.OnceOnly(lambda request: middleware.process_view(request, view) or view(request))
    middleware(request)
    assert SentForm.objects.exists() != rolled_back


def test_a_repeat_of_a_form_that_never_finished_claims_nothing(student, monkeypatch):
    monkeypatch.setattr(once, "WAIT_SECONDS", 0)
    student.client.post("/account/", MAKE)
    SentForm.objects.update(finished=False)
    assert "has not finished" in student.client.post("/account/", MAKE, follow=True).text
    assert student.user.tokens.count() == 1


def test_old_forms_are_forgotten(student):
    student.user.sent_forms.create(key="old", sent_at=timezone.now() - timedelta(days=8))
    student.client.post("/account/", MAKE)
    assert student.user.sent_forms.get().key != "old"


def test_a_form_is_refused_once_what_its_page_showed_has_changed():
    request = RequestFactory().post("/", {"_shown": fingerprint(2, "final")})
    require_shown(request, "It has changed.", 2, "final")
    with pytest.raises(Refused, match=r"It has changed\. Nothing was done"):
        require_shown(request, "It has changed.", 1, "final")


def test_pages_are_not_stored_for_back_to_show(student):
    for url in ("/", "/courses/example/", student.url("trees/gini-function"), "/accounts/logout/"):
        assert "no-store" in student.client.get(url)["Cache-Control"]
