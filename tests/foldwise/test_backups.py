"""`backup` and `restore` as commands, on SQLite and PostgreSQL."""

import gzip
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.courses.example import EXAMPLE, GINI, SOLUTION
from tests.sites import Site

pytestmark = pytest.mark.thorough

IRISES, FUNCTION = "example/own-pace/irises", "example/trees/gini-function"
# What the site holds, through today's models and not through the backup's code.
CONTENTS = """
import hashlib, json
from django.apps import apps
def plain(value):
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes | memoryview) else repr(value)
print(json.dumps({
    str(model._meta): sorted(json.dumps(row, default=plain, sort_keys=True) for row in model.objects.values())
    for model in apps.get_models(include_auto_created=True)
    if model.__name__ not in ("Session", "Worker", "Machine", "Job")
}))
from click.testing import CliRunner
from foldwise.cli import main
print(CliRunner().invoke(main, ["grades", "example", "--format", "csv"], catch_exceptions=False).stdout)
"""
WORK_OFF = """
from courses.tasks import TASKS
from exercises import queue
from exercises.context import new_sandbox
with new_sandbox() as sandbox:
    while job := queue.claim():
        queue.perform(job, sandbox, TASKS)
"""
A_TERM = f"""
from pathlib import Path
from django.utils import timezone
from courses.web.access import item_for, member_in
from courses.assignments import attempts
from courses.marks.work import open_work
from courses.publishing.commit import publish
from courses.models import Member, User, Work
from exercises.context import new_sandbox
from exercises.folders import on_disk
from exercises.kinds import Entry
with new_sandbox() as sandbox:
    course = publish(on_disk(Path({str(EXAMPLE)!r})), sandbox)
def send(name, exercise, code):
    user, _ = User.objects.get_or_create(username=name, name="Test Zoë \\U0001f333 " + name)
    Member.objects.get_or_create(course=course, user=user)
    state = member_in(user, "example")
    item = item_for(state, *exercise.split("/")[1:])
    work = open_work(state.member, item.exercise, item)
    attempts.submit(state, work, Entry(filename="model.py", content=code.encode()))
send("first", {IRISES!r}, {SOLUTION!r})
send("first", {FUNCTION!r}, {GINI!r})
send("second", {FUNCTION!r}, "def gini(counts): return 0.5")
{WORK_OFF}
Work.objects.update(closed_at=timezone.now())
from courses.marks.releases import store_all_releases
store_all_releases()
send("waiting", {FUNCTION!r}, {GINI!r})
queue.claim()
User.objects.create(pk=70, username="erased").delete()
"""
USERS = "from courses.models import User; print(*sorted(user.username for user in User.objects.all()))"
# As soon as the backup has begun on its first table, another connection adds someone.
A_LATECOMER = """
from concurrent.futures import ThreadPoolExecutor
from courses.models import User
from foldwise.backups import saving
def last_id(model, real=saving.last_id):
    ThreadPoolExecutor().submit(User.objects.get_or_create, username="late").result()
    saving.last_id = real
    return real(model)
saving.last_id = last_id
"""
CARRY_ON = f"""
import json
from courses.models import User
from exercises.grading import grade
from exercises.models import Submission
from exercises.submissions import grading_context
{WORK_OFF}
    scores = []
    for submission in Submission.objects.order_by("pk"):
        context = grading_context(sandbox, submission.version_id)
        again = grade(context.definition, context.definition.spec, submission.entry, context, hidden=True)
        assert again.metrics == submission.result.metrics
        scores.append([submission.result.score, again.score])
print(json.dumps([scores, User.objects.create(username="newcomer").pk]))
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A site with marks and a job in a worker's hands, backed up while a writer holds the lock."""
    site = Site(tmp_path_factory.mktemp("original"))
    site.contents = site.script(A_TERM + CONTENTS)
    site.backup = site.folder / "site.backup"
    with closing(sqlite3.connect(site.data / "foldwise.sqlite3")) as writer:
        writer.execute("UPDATE courses_user SET name = 'not committed'")
        site.run("backup", site.backup)
    return site


def altered(original, path, change):
    lines = gzip.decompress(original.backup.read_bytes()).splitlines(keepends=True)
    path.write_bytes(gzip.compress(b"".join(change(lines)), 1))
    return path


def in_one_process(site, *steps):
    """What each step prints: a command if it is a list, else Python. A process each would take seconds."""
    steps = [step if isinstance(step, str) else list(map(str, step)) for step in steps]
    source = f"""
import contextlib, io, json
from click.testing import CliRunner
from foldwise.cli import main
for step in {steps!r}:
    if isinstance(step, str):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(step)
        text = printed.getvalue()
    else:
        result = CliRunner().invoke(main, step, catch_exceptions=False)
        assert result.exit_code == result.output.startswith("Error: "), result.output
        text = result.output
    print(json.dumps(text))"""
    done = subprocess.run([site.python, "-c", source], env=site.env, cwd=site.folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return list(map(json.loads, done.stdout.splitlines()))


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.thorough)])
def new_site(request, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else ""
    return Site(tmp_path, database_url=url)


def test_a_site_moves_to_postgresql_and_back_with_the_same_rows_gradebook_and_scores(
    original, postgres, tmp_path
):
    large = Site(tmp_path, data=tmp_path / "large", database_url=postgres.new_database())
    small = Site(tmp_path, data=tmp_path / "small")
    assert "Test Zoë" in original.contents.split("\n", 1)[1]
    for site, backup, onward in ((large, original.backup, "large.gz"), (small, "large.gz", "small.gz")):
        _, contents, _, _, users, carried_on = in_one_process(
            site, ["restore", backup], CONTENTS, A_LATECOMER, ["backup", onward], USERS, CARRY_ON
        )
        assert contents == original.contents
        assert "late" in users
        assert b'"late"' not in gzip.decompress((tmp_path / onward).read_bytes())
        scores, newcomer = json.loads(carried_on)
        model, right, wrong, waiting = scores
        assert all(before == again for before, again in scores)
        assert model[0] > 0
        assert wrong[0] < right[0] == waiting[0]
        assert newcomer > 71


def test_a_backup_is_private_and_never_replaces_anything_else(original, tmp_path):
    assert original.backup.stat().st_mode & 0o077 == 0
    (notes := tmp_path / "notes.txt").write_text("Mine")
    assert "is not a backup" in original.run("backup", notes, check=False).stderr
    assert notes.read_text() == "Mine"
    last_night = shutil.copy(original.backup, tmp_path)
    assert "There is no site" in Site(tmp_path).run("backup", last_night, check=False).stderr
    assert (tmp_path / "site.backup").read_bytes() == original.backup.read_bytes()


def test_a_site_in_use_is_replaced_only_when_asked_and_only_by_a_whole_backup(original, new_site, tmp_path):
    whole = original.backup.read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "checksum").write_bytes(whole[:-8] + bytes(4) + whole[-4:])
    (tmp_path / "foreign").write_bytes(gzip.compress(b"-- PostgreSQL database dump"))
    for name, change in {
        "format": lambda lines: [lines[0].replace(b'backup":1', b'backup":2'), *lines[1:]],
        "migration": lambda lines: [lines[0].replace(b"[[", b'[["courses","9999_later"],['), *lines[1:]],
        "orphans": lambda lines: [line for line in lines if b'"first"' not in line],
    }.items():
        altered(original, tmp_path / name, change)
    expected = {
        "cut": "is damaged: it is cut short",
        "checksum": "is damaged: its content has changed",
        "foreign": "is not a Foldwise backup",
        "format": "newer release",
        "migration": "newer release",
        "orphans": "refers to one that is missing",
    }
    _, unasked, *messages, before, _, after = in_one_process(
        new_site,
        "from foldwise.site import open_site; open_site()\n"
        "from courses.models import User; User.objects.create(username='resident')",
        ["restore", original.backup],
        *(["restore", "--replace", name] for name in expected),
        USERS,
        ["restore", "--replace", original.backup],
        USERS,
    )
    assert "is not empty" in unasked
    for message, words in zip(messages, expected.values(), strict=True):
        assert words in message
    assert (before, after) == ("resident\n", "first second waiting\n")


def test_a_later_release_restores_this_ones_backup_and_migrates_it(original, new_site, tmp_path):
    from courses import migrations

    later = shutil.copytree(migrations.__path__[0], tmp_path / "later")
    last = max(path.stem for path in later.glob("0*.py"))
    for name, after, operation in (
        ("9997_rename", last, "RenameField('Member', 'section', 'group')"),
        ("9998_fill", "9997_rename", "RunSQL('UPDATE courses_member SET \"group\" = user_id + 100')"),
        ("9999_drop", "9998_fill", "RemoveField('Member', 'extra_time')"),
    ):
        (later / f"{name}.py").write_text(f"""
from django.db import migrations
class Migration(migrations.Migration):
    dependencies, operations = [("courses", {after!r})], [migrations.{operation}]""")
    settings = "from foldwise.settings import *\nMIGRATION_MODULES = {'courses': 'later'}"
    (tmp_path / "later_settings.py").write_text(settings)
    new_site.env["DJANGO_SETTINGS_MODULE"] = "later_settings"
    groups = """
from django.db import connection
print(connection.cursor().execute('SELECT min("group") FROM courses_member').fetchone()[0])"""
    go_back = "from django.conf import settings; settings.MIGRATION_MODULES = {}"
    _, group, _, refusal = in_one_process(
        new_site, ["restore", original.backup], groups, go_back, ["token", "first"]
    )
    assert group == "101\n"
    assert "belongs to a newer release" in refusal
