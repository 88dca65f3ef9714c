"""Helpers for signing in and for using sign-in links."""

import re

from django.test import Client

PEOPLE = "/courses/example/people/"
PASSWORD = "plum-tree-71"


def links_in(response):
    return re.findall(r"/start/[\w-]+/", response.content.decode())


def use(link, password=PASSWORD):
    """Try to choose a password with the link, and return the client."""
    client = Client()
    client.post(link, {"password": password, "again": password})
    return client


def signed_in_as(client):
    response = client.get("/account/")
    return response.context["user"].username if response.status_code == 200 else None
