"""Campus sign-in against a real OpenID Connect provider, which runs on loopback."""

import secrets

import pytest
import requests
from django.test import Client
from oidc_provider_mock import run_server_in_thread
from pydantic import ValidationError

from courses.models import User
from foldwise.config import Config
from tests.courses.people.sign_in import PASSWORD, PEOPLE, links_in, signed_in_as, use
from tests.sites import free_port

START = "/accounts/oidc/campus/login/"
ONE = {"email": "One@example.edu", "email_verified": True, "name": "Test One"}


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        patch.setenv("no_proxy", "127.0.0.1")
        yield f"http://127.0.0.1:{server.server_port}"


@pytest.fixture
def configure(settings, issuer):
    def configure(**options):
        config = Config(
            **{"oidc_issuer": issuer, "oidc_client_id": "site", "oidc_client_secret": "x"} | options
        )
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": config.campus_apps()}}

    configure()
    return configure


@pytest.fixture
def campus(db, issuer, configure):
    """Go to the provider, be someone with these claims there, and come back."""
    run = secrets.token_hex(4)

    def campus(claims, subject="1", client=None, process="login", **answer):
        requests.put(f"{issuer}/users/{run}{subject}", json=claims, timeout=30).raise_for_status()
        client = client or Client()
        there = client.post(START, {"process": process}).url
        assert there.startswith(issuer) and "code_challenge=" in there
        back = requests.post(there, {"sub": run + subject, **answer}, allow_redirects=False, timeout=30)
        assert back.is_redirect, back.text
        client.landed = client.get(back.headers["Location"], follow=True)
        return client

    return campus


def test_a_verified_address_leads_to_the_account_that_a_roster_made(campus, import_roster, instructor):
    import_roster("username,email\nt1,one@example.edu\n")
    [link] = links_in(instructor.client.post(f"{PEOPLE}links/"))
    link_holder = use(link)
    assert "Sign in with your campus account" in Client().get("/accounts/login/").text
    assert campus(ONE).get("/courses/example/").status_code == 200
    assert signed_in_as(link_holder) is None
    assert not User.objects.get(username="t1").has_usable_password()
    assert signed_in_as(campus(ONE | {"email": "renamed@example.edu"})) == "t1"
    assert signed_in_as(campus(ONE, subject="next holder of the address")) == "one@example.edu"


def test_an_unverified_address_or_an_untrusted_username_proves_nothing(campus, configure, import_roster):
    import_roster("username,email\nt1,one@example.edu\n")
    claims = ONE | {"email_verified": False, "preferred_username": "T1"}
    assert signed_in_as(campus(claims)) == "test.one"
    configure(oidc_username_claim="preferred_username")
    assert signed_in_as(campus(claims, subject="2")) == "t1"


def test_a_later_roster_finds_someone_whom_the_campus_vouched_for(campus, import_roster):
    client = campus(ONE)
    import_roster("email\none@example.edu\n")
    assert client.get("/courses/example/").status_code == 200


def test_a_registered_account_is_joined_only_from_inside_it(campus, sign_up):
    sign_up("mine", "Test One", "one@example.edu")
    first = campus(ONE)
    assert "This is a new account" in first.landed.text
    assert first.get("/courses/example/").status_code == 404
    (client := Client()).post("/accounts/login/", {"login": "mine", "password": PASSWORD})
    campus(ONE, client=client, process="connect")
    assert signed_in_as(campus(ONE)) == "mine"
    assert User.objects.get().has_usable_password()


def test_a_refusal_or_a_provider_that_is_down_signs_nobody_in(campus, configure):
    refused = campus(ONE, action="deny")
    assert "You are not signed in" in refused.landed.text
    configure(oidc_issuer=f"http://127.0.0.1:{free_port()}")
    assert Client().post(START).status_code in (401, 503)
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"oidc_issuer": "https://login.example.edu"}, "oidc_client_id"),
        ({"oidc_issuer": "http://login.example.edu"}, "https://"),
        ({"mail_url": "smtp://mail.example.edu"}, "mail_from"),
    ],
)
def test_half_a_setting_stops_the_start(given, named):
    with pytest.raises(ValidationError, match=named):
        Config(**given)
