"""Sites have already run the released migrations, so a change to one would reach only new sites."""

import ast
import hashlib
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.sites import Site

# Add each migration's digest when it is released. Never change one that is here.
RELEASED = {
    "courses.migrations.0001_initial": "623c174c666a90c4",
    "exercises.migrations.0001_initial": "584bb1623f435b58",
}


def operations_digest(source):
    """Return a digest of a migration's class that ignores layout, comments and where its callables live."""
    [migration] = (node for node in ast.parse(source).body if isinstance(node, ast.ClassDef))
    words = []
    for node in ast.walk(_WithoutModules().visit(migration)):
        fields = [getattr(node, name, None) for name in ("id", "attr", "arg")]
        words.append([type(node).__name__, *fields, node.value if isinstance(node, ast.Constant) else None])
    return hashlib.sha256(repr(words).encode()).hexdigest()[:16]


class _WithoutModules(ast.NodeTransformer):
    """Turns `courses.models.content.new_secret` into `new_secret`, since a default may move."""

    def visit_Attribute(self, node):
        is_ours = ast.unparse(node).startswith(("courses.", "exercises."))
        return ast.Name(node.attr, ctx=None) if is_ours else node


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_migration_keeps_its_operations(name):
    assert operations_digest(Path(import_module(name).__file__).read_text()) == RELEASED[name]


@pytest.mark.thorough
def test_a_new_site_has_the_tables_that_the_migrations_make(tmp_path_factory):
    describe = """
from django.db import connection
with connection.cursor() as cursor:
    for table in sorted((see := connection.introspection).table_names()):
        columns = see.get_table_description(cursor, table)
        print(table, sorted((each.name, each.type_code, each.null_ok, each.default) for each in columns))
        print(sorted({str(sorted(each.items())) for each in see.get_constraints(cursor, table).values()}))
"""
    new, migrated = (Site(tmp_path_factory.mktemp(name)) for name in ("new", "migrated"))
    manage = [sys.executable, Path(__file__).parents[3] / "manage.py", "migrate"]
    subprocess.run(manage, env=migrated.env, check=True, capture_output=True)
    assert new.script(describe).splitlines() == migrated.script(describe).splitlines()
