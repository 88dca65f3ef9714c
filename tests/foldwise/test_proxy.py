from ipaddress import ip_network

import pytest
from django.http import HttpResponse

from foldwise.proxy import Forwarded


def seen(rf, peer, **headers):
    request = rf.get("/", REMOTE_ADDR=peer, headers=headers)
    return Forwarded(lambda request: HttpResponse(f"{request.scheme} {request.META['REMOTE_ADDR']}"))(request)


@pytest.mark.parametrize(
    ("peer", "chain", "expected"),
    [
        ("127.0.0.1", "203.0.113.7", "https 203.0.113.7"),
        ("::ffff:127.0.0.1", "2001:db8::7", "https 2001:db8::7"),
        ("127.0.0.1", "192.0.2.1, 203.0.113.7", "https 203.0.113.7"),
        ("127.0.0.1", "192.0.2.1, 203.0.113.7, 10.0.0.3", "https 203.0.113.7"),
        ("127.0.0.1", "192.0.2.1, unknown", "https 127.0.0.1"),
        ("127.0.0.1", "", "https 127.0.0.1"),
        ("203.0.113.7", "192.0.2.1", "http 203.0.113.7"),
    ],
)
def test_only_what_a_trusted_proxy_saw_is_believed(rf, settings, peer, chain, expected):
    settings.PROXIES = [*settings.PROXIES, ip_network("10.0.0.0/24")]
    assert seen(rf, peer, x_forwarded_for=chain, x_forwarded_proto="https").text == expected


def test_a_proxy_that_is_not_listed_gets_an_explanation_and_no_loop_of_redirects(rf, settings):
    settings.SECURE_SSL_REDIRECT = True
    response = seen(rf, "10.0.0.3", x_forwarded_proto="https")
    assert response.status_code == 400
    assert "10.0.0.3, which is not in FOLDWISE_PROXIES" in response.text
