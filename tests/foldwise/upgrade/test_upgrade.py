"""A site made by release 6fdaca4 shows the same marks after an upgrade, and its waiting jobs finish."""

import json
import lzma
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.sites import Site, eventually

HERE = Path(__file__).parent
STORED = HERE / "site"
# Its waiting job leads to twenty more, which cost more than all the rest.
SLOW_WIZARD = "/courses/term/edit/wizard/2/"


def stored(name):
    return json.loads((STORED / name).read_text())


class UpgradedSite(Site):
    def put_in_place(self):
        """Give the site the database that the release left. The next command migrates it."""
        if url := self.env["FOLDWISE_DATABASE_URL"]:
            with psycopg.connect(url) as connection:
                connection.execute(lzma.decompress((STORED / "postgresql.sql.xz").read_bytes()))
        else:
            self.data.mkdir()
            (self.data / "foldwise.sqlite3").write_bytes(lzma.decompress((STORED / "sqlite.xz").read_bytes()))

    def restore(self):
        self.run("restore", STORED / "site.backup")

    def observe(self, *calls):
        """Return what each call of a function in `observe.py` returns, all from one process."""
        source = (HERE / "observe.py").read_text()
        source += f"\nimport json\nindex = {stored('index.json')}\nprint(json.dumps([{', '.join(calls)}]))"
        return json.loads(self.script(source))

    def connect(self):
        url = self.env["FOLDWISE_DATABASE_URL"]
        return closing(psycopg.connect(url) if url else sqlite3.connect(self.data / "foldwise.sqlite3", 30))

    def waiting_tasks(self):
        with self.connect() as database:
            return [task for (task,) in database.execute("SELECT task FROM exercises_job")]


def without_the_dropped_team(facts):
    """The release ranked a team whose only member was dropped. Rescoring now takes it off an open board."""
    return {
        key: fact.replace("3 Azure Marten 0.7000, 4 ", "3 ") if key.endswith("open-cup, board") else fact
        for key, fact in facts.items()
    }


def differences(expected, seen):
    """Return each fact that the release showed and that has changed. A later release may show more."""
    return {key: {"was": was, "is": seen.get(key)} for key, was in expected.items() if seen.get(key) != was}


def test_students_see_the_same_marks_as_soon_as_the_site_is_upgraded(tmp_path):
    site = UpgradedSite(tmp_path, database_url="")
    site.put_in_place()
    [seen] = site.observe("observe(index, ['term'])")
    assert differences(stored("before_jobs.json"), seen) == {}


@pytest.mark.thorough
@pytest.mark.parametrize("upgrade", [UpgradedSite.put_in_place, UpgradedSite.restore])
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_an_upgraded_site_keeps_its_marks_and_finishes_its_jobs(database, upgrade, request, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    site = UpgradedSite(tmp_path, database_url=url)
    upgrade(site)
    keeps_wizard = (database, upgrade) == ("sqlite", UpgradedSite.put_in_place)
    discard = [] if keeps_wizard else [f"post_as_instructor('{SLOW_WIZARD}discard/')"]
    seen, *_ = site.observe("observe(index, ['term'])", *discard)
    assert differences(stored("before_jobs.json"), seen) == {}
    assert site.waiting_tasks()

    with site.running("worker") as worker:
        eventually(lambda: worker.poll() is not None or not site.waiting_tasks(), seconds=600, pause=0.5)
        assert worker.poll() is None, site.log.read_text()
    seen, unfinished = site.observe("observe(index, ['term', 'unread'])", "missing_words(index)")
    assert '"level": "error"' not in site.log.read_text()
    assert differences(without_the_dropped_team(stored("after_jobs.json")), seen) == {}
    assert set(unfinished) == (set() if keeps_wizard else {SLOW_WIZARD}), unfinished


@pytest.mark.thorough
def test_marks_that_went_out_before_the_upgrade_stay_out_when_a_dropped_student_is_restored(tmp_path):
    site = UpgradedSite(tmp_path, database_url="")
    site.put_in_place()
    member = stored("index.json")["courses"]["term"]["dropped"]["member"]
    restore = f"post_as_instructor('/courses/term/people/{member}/restore/')"
    _, seen = site.observe(restore, "observe(index, ['term'])")
    # Their extension runs again, so the exam is open to them.
    assert seen["term dropped: Exam dropped-extension"] == "– / 5, extended"
    assert seen["term punctual: Exam dropped-extension"] == "5 / 5"
    assert seen["term export late: Exam dropped-extension (out of 5)"] == "3.0"


@pytest.mark.thorough
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_an_essay_keeps_its_comment_and_one_that_waited_is_in_the_queue(database, request, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    site = UpgradedSite(tmp_path, database_url=url)
    site.put_in_place()
    essay, feedback, queue = site.observe(
        "text_of(signed_in('punctual').get('/courses/term/assignments/past/exercises/essay/').text)",
        "text_of(signed_in('punctual').get('/courses/term/marks/past/essay/').text)",
        "text_of(signed_in('instructor').get('/courses/term/gradebook/marking/').text)",
    )
    assert all("3 of 4" in page and "Clear." in page for page in (essay, feedback))
    assert re.search(r"Released .* Why\? 1 of 2 marked Mark 1", queue)


# The stored site has no flag and no team that shows its names, so these add them in the release's tables.
FLAG_AND_NAMES = [
    "UPDATE courses_team SET shows_members = TRUE WHERE name = 'Silver Crane'",
    """INSERT INTO courses_flag (id, contest_id, kind, evidence)
       SELECT 71, contest_id, 'alike', 'They share every mistake.'
       FROM courses_team WHERE name = 'Teal Crane'""",
    """INSERT INTO courses_flag_entries (flag_id, teamentry_id)
       SELECT 71, MAX(attempt_id) FROM courses_teamentry JOIN courses_team ON courses_team.id = team_id
       WHERE name IN ('Teal Crane', 'Silver Lynx') GROUP BY team_id""",
]


@pytest.mark.thorough
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_competitions_flag_and_the_names_on_its_board_survive(database, request, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    site = UpgradedSite(tmp_path, database_url=url)
    site.put_in_place()
    with site.connect() as released:
        for statement in FLAG_AND_NAMES:
            released.execute(statement)
        released.commit()
    cup = "/courses/term/assignments/closed-cup/"
    host, board = site.observe(
        f"text_of(signed_in('instructor').get('{cup}host/').text)",
        f"text_of(signed_in('punctual').get('{cup}').text)",
    )
    flags = host.partition("Near-identical predictions They share every mistake.")[2].partition("Dismiss")[0]
    assert re.findall(r"(\w+ \w+) · Sat 20 Jan 2024", flags) == ["Teal Crane", "Silver Lynx"]
    assert re.findall(r"(\w+ \w+) Test (\w+) [\d.]+%", board) == [("Silver Crane", "extended")]
