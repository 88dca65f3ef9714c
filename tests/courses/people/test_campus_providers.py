"""Campus sign-in against a provider on loopback that behaves as Microsoft Entra and stricter ones do."""

import json
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest
from django.test import Client

from courses.models import User
from foldwise.config import Config
from tests.courses.people.sign_in import signed_in_as

TENANT = "11111111-2222-3333-4444-555555555555"
ENTRA = "https://login.microsoftonline.com/{tenantid}/v2.0"
OURS = ENTRA.format(tenantid=TENANT)
MEMBER = {"iss": OURS, "tid": TENANT, "name": "Test One", "preferred_username": "One@example.edu"}


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        told, here = self.server.told, f"http://127.0.0.1:{self.server.server_port}"
        if self.path == "/userinfo":
            self.answer(
                200, {"sub": told["claims"]["sub"], "email": "unverified@example.edu"} | told["userinfo"]
            )
            return
        endpoints = {f"{name}_endpoint": f"{here}/{name}" for name in ("authorization", "token", "userinfo")}
        listed = told["listed"] and {"token_endpoint_auth_methods_supported": told["listed"]}
        self.answer(
            200, {"issuer": told["issuer"], "jwks_uri": f"{here}/keys", **endpoints, **(listed or {})}
        )

    def do_POST(self):
        told, form = self.server.told, parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        sent = {
            "basic": self.headers["Authorization"] == f"Basic {b64encode(b'site:secret').decode()}",
            "post": form.get("client_secret") == ["secret"],
        }
        if [way for way, is_used in sent.items() if is_used] != [told["wants"]]:
            self.answer(401, {"error": "invalid_client"})
            return
        claims = told["claims"] | {"aud": "site", "exp": time.time() + 600}
        self.answer(200, {"access_token": "token", "id_token": jwt.encode(claims, "k" * 32)})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def campus(db, settings, monkeypatch, import_roster):
    """Sign in with these claims in the ID token, and return the username. A roster has made `one`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    import_roster("username,name\none,Test One\n")
    server = HTTPServer(("127.0.0.1", 0), Provider)
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def campus(claims, issuer=OURS, userinfo=(), listed=(), wants="post", **options):
        claims = {"sub": f"subject {User.objects.count()}"} | claims
        server.told = {
            "claims": claims,
            "issuer": issuer,
            "userinfo": dict(userinfo),
            "listed": listed,
            "wants": wants,
        }
        address = f"http://127.0.0.1:{server.server_port}"
        config = Config(oidc_issuer=address, oidc_client_id="site", oidc_client_secret="secret", **options)
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": config.campus_apps()}}
        there = (client := Client()).post("/accounts/oidc/campus/login/").url
        [state] = parse_qs(urlsplit(there).query)["state"]
        client.get("/accounts/oidc/campus/login/callback/", {"state": state, "code": "code"})
        return signed_in_as(client)

    yield campus
    server.shutdown()
    server.server_close()


def test_a_member_of_the_campuss_entra_tenant_gets_the_rosters_account(campus):
    assert campus(MEMBER) == "one"


@pytest.mark.parametrize(
    ("claims", "options"),
    [
        ({"idp": "live.com"}, {}),
        ({"name": "Mock One", "preferred_username": "one@alumni.example.edu"}, {}),
        ({"preferred_username": "one@alumni.example.edu"}, {"oidc_domains": "example.edu"}),
    ],
    ids=["a guest", "another name", "another domain"],
)
def test_others_in_the_tenant_do_not(campus, claims, options):
    assert campus(MEMBER | claims, **options) not in (None, "one")


def test_an_issuer_for_any_tenant_signs_in_and_is_believed_only_about_the_campuss_domain(campus):
    assert campus(MEMBER, ENTRA) not in (None, "one")
    forged = {"preferred_username": "one", "email": "one@example.edu", "email_verified": True}
    assert campus(MEMBER | forged, ENTRA, oidc_domains="example.edu") not in (None, "one")
    assert campus(MEMBER | {"tid": "another"}, ENTRA, oidc_domains="example.edu") is None
    assert campus(MEMBER, ENTRA, oidc_domains="example.edu") == "one"


def test_claims_that_only_the_id_token_holds_are_read(campus):
    claims = {"iss": "https://login.example.edu", "email": "one@example.edu", "email_verified": True}
    assert campus(claims, claims["iss"], {"email": None}, oidc_domains="@example.edu") == "one"


@pytest.mark.parametrize("wants", ["basic", "post"])
@pytest.mark.parametrize("listed", [(), ["client_secret_basic", "client_secret_post"]])
def test_the_secret_goes_in_the_way_that_the_provider_wants(campus, listed, wants):
    assert campus(MEMBER, listed=listed, wants=wants) == "one"
