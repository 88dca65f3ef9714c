"""Mail from a real site to a real SMTP server."""

import email.policy
import json
import re
import ssl
from contextlib import contextmanager

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from pydantic import ValidationError

from foldwise.config import Config
from tests.sites import free_port

# On this machine, but not one of the names that the site takes for loopback and so leaves unencrypted.
HOST = "127.0.0.2"
ASKS_FOR_MAIL = """
import json
from django.test import Client
from courses.models import User
user = User.objects.create_user("mailed", "old@example.edu", "a test password")
client = Client(headers={"host": "localhost"})
reset = client.post("/accounts/password/reset/", {"email": "old@example.edu"})
client.force_login(user)
asked = client.post("/accounts/email/", {"email": "new@example.edu", "action_add": ""}).url
change = client.post(asked, {"password": "a test password"}, follow=True)
print(json.dumps([reset.status_code, change.status_code]))
"""


class Inbox:
    def __init__(self):
        self.received, self.passwords = [], []

    async def handle_DATA(self, server, _session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append((message, server.transport.get_extra_info("ssl_object") is not None))
        return "250 OK"

    def sign_in(self, _server, _session, _envelope, _mechanism, given):
        self.passwords.append(given.password.decode())
        return AuthResult(success=True)


@contextmanager
def relay(encryption, certified=HOST):
    """Run a server that speaks `starttls`, `tls` or `plain`. Yield its inbox, address and authority."""
    authority, context, inbox = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Inbox()
    authority.issue_cert(certified).configure_cert(context)
    options = {"starttls": {"tls_context": context}, "tls": {"ssl_context": context}, "plain": {}}[encryption]
    server = Controller(
        inbox, HOST, free_port(), authenticator=inbox.sign_in, auth_require_tls=False, **options
    )
    server.start()
    try:
        with authority.cert_pem.tempfile() as certificate:
            yield inbox, f"{HOST}:{server.port}", certificate
    finally:
        server.stop()


def ask_for_mail(example_site, url, certificate):
    site = example_site(mail_url=url, mail_from="foldwise@example.edu")
    site.env["SSL_CERT_FILE"] = certificate
    return json.loads(site.script(ASKS_FOR_MAIL))


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("encryption", "start"),
    [("starttls", "smtp://site:p%40ss@"), ("tls", "smtps://site:p%40ss@"), ("plain", "smtp+plain://")],
)
def test_a_reset_and_a_confirmation_arrive_in_our_own_words(example_site, encryption, start):
    with relay(encryption) as (inbox, address, certificate):
        assert ask_for_mail(example_site, start + address, certificate) == [302, 200]
    assert [(each["To"], each["From"], each["Subject"]) for each, _ in inbox.received] == [
        ("old@example.edu", "foldwise@example.edu", "Your Foldwise password"),
        ("new@example.edu", "foldwise@example.edu", "Confirm your address for Foldwise"),
    ]
    assert re.search(
        r"(?s)Foldwise account mailed\..*\shttp://localhost/accounts/confirm-email/\S+/\s",
        inbox.received[1][0].get_content(),
    )
    assert {encrypted for _, encrypted in inbox.received} == {encryption != "plain"}
    assert inbox.passwords == ["p@ss"] * 2 * (encryption != "plain")


@pytest.mark.thorough
@pytest.mark.parametrize(("encryption", "certified"), [("plain", HOST), ("starttls", "other.example.edu")])
def test_a_server_with_no_encryption_or_anothers_certificate_gets_nothing(
    example_site, encryption, certified
):
    with relay(encryption, certified) as (inbox, address, certificate):
        assert ask_for_mail(example_site, f"smtp://site:secret@{address}", certificate) == [503, 503]
    assert (inbox.received, inbox.passwords) == ([], [])


def test_a_password_is_never_sent_unencrypted_to_another_machine():
    with pytest.raises(ValidationError, match="would send the password unencrypted"):
        Config(mail_url=f"smtp+plain://site:secret@{HOST}", mail_from="foldwise@example.edu")
