"""An administrator registers an LMS with one address, or by hand."""

import re
from urllib.parse import urlencode, urlsplit

import pytest
from django.test import Client

from courses.lti.calls import is_safe_url
from courses.models import User
from courses.models.lti import Platform, ToolKey
from foldwise.backups.tables import NOT_BACKED_UP
from tests.cast import Person
from tests.courses.lti.conftest import launch
from tests.courses.lti.platforms import TOOL, Answer


@pytest.fixture
def administrator(db):
    person = Person("administrator")
    User.objects.filter(pk=person.user.pk).update(is_superuser=True)
    return person


def address_for(lms, administrator):
    administrator.client.post("/site/lms/invite/")
    address = re.search(r'id="address" readonly value="([^"]+)"', administrator.page("/site/lms/"))[1]
    query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "registration-token"}
    return f"{urlsplit(address).path}?{urlencode(query)}"


@pytest.mark.parametrize("product", ["moodle"])
def test_one_address_registers_one_platform(unregistered, administrator):
    address, browser = address_for(unregistered, administrator), Client(enforce_csrf_checks=True)
    assert browser.get(address).status_code == 200 and not unregistered.asked
    assert b"Foldwise is registered" in browser.post(address).content
    assert unregistered.registered["redirect_uris"] == ["http://testserver/lti/launch/"]
    assert unregistered.registered[TOOL]["messages"][0]["type"] == "LtiDeepLinkingRequest"
    assert b"Sign in to Foldwise once" in launch(unregistered, "teacher").content
    assert browser.post(address).status_code == 404
    assert browser.post(address_for(unregistered, administrator)).status_code == 409
    assert Platform.objects.get().name == "Moodle at localhost"


def test_a_deployment_that_registration_did_not_name_waits_to_be_accepted(
    unregistered, administrator, client
):
    client.post(address_for(unregistered, administrator))
    assert launch(unregistered, "teacher").status_code == 403
    assert "“deployment-1” was refused" in administrator.page("/site/lms/")
    administrator.client.post(
        f"/site/lms/{Platform.objects.get().pk}/accept/", {"deployment": "deployment-1"}
    )
    assert launch(unregistered, "teacher").status_code == 200


def test_a_registration_that_fails_says_why_and_can_be_tried_again(unregistered, administrator, client):
    address = address_for(unregistered, administrator)
    for answer, said in [
        (Answer("<h1>Down for <b>maintenance</b></h1>", 503), "answered 503: Down for maintenance"),
        (Answer({"issuer": "half"}), "not in the form that LTI describes"),
        (Answer(None, 302, (("Location", f"{unregistered.url}/keys"),)), "redirect"),
    ]:
        unregistered.fault = lambda asked, answer=answer: answer
        assert said in client.post(address).content.decode()
    unregistered.fault = lambda asked: None
    assert client.post(address).status_code == 200


def test_registering_by_hand_checks_addresses_and_repeats(unregistered, administrator):
    def register(**changes):
        return administrator.client.post("/site/lms/", unregistered.details | changes).content.decode()

    assert "begins with https://" in register(keys_url="file:keys.json")
    register(deployment_ids="deployment-1, second")
    assert "already exists" in register()
    register(client_id="client-2")
    assert [each.deployments for each in Platform.objects.order_by("pk")] == [["deployment-1", "second"], []]
    assert launch(unregistered, "teacher").status_code == 200


def test_canvas_s_file_names_this_site(client, settings, db):
    settings.SITE_URL = "https://ml.example"
    described = client.get("/lti/canvas.json").json()
    assert described["oidc_initiation_url"] == "https://ml.example/lti/login/"
    assert described["public_jwk_url"] == "https://ml.example/lti/keys/"
    placements = {each["placement"]: each for each in described["extensions"][0]["settings"]["placements"]}
    assert placements["assignment_selection"]["target_link_uri"] == "https://ml.example/lti/launch/?picker=1"


def test_the_site_keeps_one_key_and_publishes_only_its_public_half(client, db):
    [key] = client.get("/lti/keys/").json()["keys"]
    assert key.keys() == {"kty", "n", "e", "kid", "alg", "use"}
    assert client.get("/lti/keys/").json()["keys"] == [key]
    assert ToolKey._meta.db_table not in NOT_BACKED_UP


def test_plain_http_is_only_for_a_site_that_is_itself_on_trial(settings):
    assert is_safe_url("https://lms.example/a") and is_safe_url("http://localhost:8000/a")
    assert not any(map(is_safe_url, ["http://lms.example/", "https://", "https://[", "ftp://localhost/", ""]))
    settings.SECURE_SSL_REDIRECT = True
    assert not is_safe_url("http://localhost:8000/a")
