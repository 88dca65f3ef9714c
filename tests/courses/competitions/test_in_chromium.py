"""A competition on a real site: in a browser, from a terminal, and under simultaneous uploads."""

import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from foldwise.cli import main
from tests.browsing import findings
from tests.courses.competitions.example_competition import BOARD, CUP, LOGISTIC, WITHIN_REACH, answers, files
from tests.sites import eventually

PAGE = "/courses/cup-course/assignments/cup/"
NOTES = "from courses.models.competitions import TeamEntry as E; print([e.note for e in E.objects.all()])"


@pytest.fixture(scope="module")
def tokens(site, tmp_path_factory):
    rules = {"due": None, "attempts": 3, "public": "true", "baselines": "{Logistic: solution.py}"}
    site.run("load", write_course(tmp_path_factory.mktemp("cup"), files(criterion=WITHIN_REACH, **rules)))
    site.enrol("cup-course", "cup-host", role="instructor")
    names = ("first", "mate", "hasty", "typist", "last", "curler")
    tokens = dict(zip(names, site.enrol("cup-course", *(f"cup-{name}" for name in names)), strict=True))
    # They are scored in the background, behind whatever the tests send.
    eventually(lambda: site.client(tokens["first"]).get(BOARD)[1]["baselines"], pause=0.1)
    return tokens


def entry(*shares):
    return answers(*shares).to_csv(index=False)


def test_simultaneous_uploads_cannot_overdraw_a_quota(site, tokens):
    def send(_):
        return site.client(tokens["hasty"]).send(f"cup-course/{CUP}", entry(0.95, 0.6), "entry.csv")[0]

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(send, range(8))) == [202] * 3 + [429] * 5


def test_a_student_fetches_enters_and_reads_the_board_from_a_terminal(site, tokens, tmp_path):
    def foldwise(command, *arguments, token=tokens["typist"]):
        words = [command, site.url + PAGE, *map(str, arguments)]
        return CliRunner().invoke(main, words, env={"FOLDWISE_TOKEN": token})

    assert foldwise("fetch", "--into", tmp_path).exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["predict.csv", "sample.csv", "train.csv"]
    (mine := tmp_path / "sample.csv").write_text(entry(0.7))
    assert "--replace" in foldwise("fetch", "--into", tmp_path).stderr
    assert json.loads(foldwise("submit", mine, "--json").stdout)["metrics"]["test"]["accuracy"] == 0.7
    assert "did not move" in foldwise("submit", mine, "--note", "Café, second try").stdout
    assert "Café, second try" in site.script(NOTES)
    (worst := tmp_path / "worst.csv").write_text(entry(0.1))
    assert foldwise("submit", worst, token=tokens["last"]).exit_code == 0
    board = foldwise("board", "--public").stdout
    assert board.index("(you)") < board.index("Best constant") < board.index(" 0.1000 ")
    assert foldwise("board", "--public", token=None).stdout.count(" 0.1000 ") == 1
    assert "valid token" in foldwise("board", token="wrong").stderr


@pytest.mark.skipif(not shutil.which("curl"), reason="It needs curl.")
def test_the_curl_lines_on_the_task_page_work_as_they_stand(site, tokens, visit, tmp_path):
    page = visit(site, "cup-curler")
    page.goto(PAGE + "exercises/screen/")
    lines = re.findall("^curl .*", page.locator("#history").text_content(), re.MULTILINE)
    (tmp_path / "predictions.csv").write_text(entry(0.5))
    environment = {"PATH": os.environ["PATH"], "FOLDWISE_TOKEN": tokens["curler"]}
    answer = subprocess.check_output(["sh", "-ec", "\n".join(lines)], cwd=tmp_path, env=environment)
    assert (tmp_path / "train.csv").read_text().startswith("a,b,ill")
    assert json.loads(answer)["counts"]


def test_a_competition_from_opening_to_the_private_board(site, tokens, visit, tmp_path):
    hasty = site.client(tokens["hasty"])
    hasty.send(f"cup-course/{CUP}", entry(0.95, 0.6), "entry.csv")
    eventually(lambda: all(each["verdict"] for each in hasty.get(f"/api{PAGE}team")[1]["entries"]))
    page = visit(site, "cup-first")
    page.goto(PAGE + "team/")
    page.get_by_label("Name on the board").fill("Early birds")
    page.get_by_role("button", name="Invite teammates").click()
    expect(page.get_by_label("Your invitation")).to_be_visible()
    expect(page.get_by_label("Name on the board")).to_have_value("Early birds")
    page.get_by_role("button", name="Save the name").click()
    expect(page.get_by_role("heading", name="Early birds")).to_be_visible()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    invitation = page.evaluate("navigator.clipboard.readText()")
    mate = visit(site, "cup-mate")
    mate.goto(invitation)
    mate.get_by_role("button", name="Join this team").click()
    expect(mate.get_by_text("cup-first, cup-mate")).to_be_visible()

    page.get_by_role("link", name="Task and data").click()
    page.locator(".cm-content").press("Control+a")
    page.keyboard.press("Delete")
    page.keyboard.insert_text(LOGISTIC)
    page.get_by_role("button", name="Submit", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("Provisional")
    page.locator("#file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": entry(0.7, 0.9).encode()}
    )
    page.get_by_role("button", name="Submit file").click()
    expect(page.locator("#outcome")).to_contain_text("The score on the board did not move")
    expect(page.locator("#history")).to_contain_text("1 left in all")
    page.locator("#file").set_input_files(
        {"name": "b.csv", "mimeType": "text/csv", "buffer": entry(0.5).encode()}
    )
    page.get_by_role("button", name="Submit file").click()
    expect(page.get_by_role("button", name="Submit file")).to_be_disabled()

    mate.reload()
    mate.get_by_role("listitem").filter(has_text="a.csv").get_by_role("button", name="Pick").click()
    expect(mate.get_by_text("Final: picked")).to_be_visible()
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("tr.mine td").first).to_have_text("2")

    host = visit(site, "cup-host")
    host.goto(PAGE + "host/")
    host.get_by_text("Close the competition…").click()
    host.get_by_role("button", name="Close it now").click()
    host.get_by_role("button", name="Close the competition for good").click()
    expect(host.get_by_text("The competition is closed.")).to_be_visible()

    page.reload()
    expect(page.get_by_role("heading", name="Private board", exact=True)).to_be_visible()
    expect(page.locator("tr.mine td")).to_contain_text(["1", "up 1", "90.00%"])
    expect(page.get_by_role("row", name="Logistic")).to_be_visible()
    expect(page.locator(".movers, .scatter")).to_have_count(2)
    expect(page.get_by_text("10 / 10")).to_be_visible()
    assert findings(page) == []
    (late := tmp_path / "late.csv").write_text(entry(0.9))
    words = ["submit", site.url + PAGE, str(late), "--practice", "--token", tokens["last"]]
    assert "10 of 10 points (practice)" in CliRunner().invoke(main, words).stdout
    page.goto("/api/docs")
    expect(page.get_by_text("/leaderboard")).to_be_visible()
