"""Templates name their routes, so that a moved route cannot leave a dead link."""

import re

import pytest
from django.conf import settings
from django.urls import get_resolver

TEMPLATES = sorted((settings.BASE_DIR / "templates").rglob("*.html"))
TAG = re.compile(r"\{%.*?%\}|\{\{.*?\}\}")
ADDRESS = re.compile(r'\s(?:href|src|action|formaction|hx-get|hx-post|data-upload|data-[\w-]*url)="([^"]*)"')
OTHER_SCHEMES = ("https:", "mailto:", "data:")


def written_paths(source):
    """Return the parts of paths that a template spells out, leaving aside queries and fragments."""
    addresses = ADDRESS.findall(TAG.sub("", source))
    paths = (re.split("[?#]", each)[0] for each in addresses if not each.startswith(OTHER_SCHEMES))
    return [path for path in paths if path]


def route_names(resolver, prefix=""):
    names = {prefix + name for name in resolver.reverse_dict if isinstance(name, str)}
    for namespace, (_, inner) in resolver.namespace_dict.items():
        names |= route_names(inner, f"{prefix}{namespace}:")
    return names


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ('<a href="/courses/{{ slug }}/">', ["/courses//"]),
        ('<form action="../drop/">', ["../drop/"]),
        ('<div hx-get="{{ item.url }}team/">', ["team/"]),
        ('<a href="{% url "course" slug %}?page=2#top">', []),
    ],
)
def test_a_written_path_is_told_from_a_named_route(source, found):
    assert written_paths(source) == found


def test_no_template_writes_out_a_path():
    found = {str(path): written for path in TEMPLATES if (written := written_paths(path.read_text("utf-8")))}
    assert not found, "Use {% url %} or {% static %}."


def test_every_route_that_a_template_names_exists():
    source = "".join(path.read_text("utf-8") for path in TEMPLATES)
    named = set(re.findall(r"""\{% url ["']([^"']+)["']""", source))
    assert len(named) > 50
    assert named - route_names(get_resolver()) == set()
