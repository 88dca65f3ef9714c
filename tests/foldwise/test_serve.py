"""`serve` and `worker` as real processes."""

import json
import signal

import psutil
import pytest
from redis import Redis

from tests import servers
from tests.courses.example import EXAMPLE, GINI, SOLUTION
from tests.sites import Site, eventually

pytestmark = pytest.mark.thorough

FUNCTION, IRISES = "example/trees/gini-function", "example/own-pace/irises"


def alive(processes):
    return [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


def test_the_commands_lead_from_a_roster_to_a_graded_model(site):
    (site.folder / "class.csv").write_text("Username,Name\nrostered,Test Rostered\n")
    assert json.loads(site.run("roster", "example", "class.csv", "--json").stdout)["added"] == ["rostered"]
    [token] = site.run("token", "rostered").stdout.splitlines()
    result = site.client(token).graded("example/trees/tumours", SOLUTION)
    assert (result["verdict"], result["score"]) == ("graded", None)
    assert result["metrics"]["test"]["accuracy"] > 0.9


def test_a_new_site_has_a_private_key_of_its_own_and_no_debug_pages(site):
    assert (site.data.stat().st_mode & 0o077, (site.data / "secret-key").stat().st_mode & 0o077) == (0, 0)
    assert site.script("from django.conf import settings; print(settings.DEBUG)") == "False\n"


def test_the_worker_outlives_what_students_do(site):
    api = site.client(*site.enrol("example", "careless"))
    hog = "def train(X, y): return [0] * 10**10"
    assert api.graded(IRISES, hog)["verdict"] == "out_of_memory"
    assert api.graded(FUNCTION, "while True: pass\n" + GINI)["verdict"] == "timeout"
    assert api.graded(IRISES, SOLUTION)["verdict"] == "graded"


def test_a_bad_setting_or_a_busy_port_names_itself(site, tmp_path):
    assert "FOLDWISE_URL" in Site(tmp_path, url="no address").run("serve", check=False).stderr
    assert (
        f"Cannot listen on 127.0.0.1:{site.port}"
        in site.run("serve", "--port", site.port, check=False).stderr
    )


def test_files_in_the_current_folder_are_not_run(example_site):
    own_site = example_site()
    for name in ("gunicorn.conf.py", "whitenoise.py"):
        (own_site.folder / name).write_text("open('ran', 'w')")
    with own_site.serving("--workers", 0):
        assert not (own_site.folder / "ran").exists()


def test_work_sent_with_no_worker_is_graded_after_a_restart_and_signals_stop_everything(example_site):
    own_site = example_site()
    [token] = own_site.enrol("example", "patient")
    for workers, stop, state in ((0, signal.SIGINT, "queued"), (1, signal.SIGTERM, "done")):
        with own_site.serving("--workers", workers):
            api = own_site.client(token)
            if not workers:
                number = api.send(FUNCTION, GINI)[1]["id"]
            eventually(lambda: api.get(f"/api/submissions/{number}")[1]["state"] == state)  # noqa: B023
            family = psutil.Process(own_site.process.pid).children(recursive=True)
            own_site.process.send_signal(stop)
            assert own_site.process.wait(30) == 0
            assert len(family) >= 2
            eventually(lambda: not alive(family), 10)  # noqa: B023


def test_a_submission_is_graded_through_redis_by_a_worker_that_shares_no_disk(tmp_path, postgres, installed):
    installed("redis-server")
    with servers.redis(tmp_path) as broker:
        settings = {"broker_url": broker.url, "database_url": postgres.new_database()}
        site, elsewhere = (Site(tmp_path, data=tmp_path / name, **settings) for name in ("web", "worker"))
        site.run("load", EXAMPLE)
        with site.serving("--workers", 0), Redis.from_url(broker.url) as redis:
            api = site.client(*site.enrol("example", "remote"))
            redis.flushall()
            number = api.send(IRISES, SOLUTION)[1]["id"]
            assert redis.llen("foldwise") == 1
            with elsewhere.running("worker", "--workers", 1):
                assert api.result(number)["provisional_score"] > 4
                assert redis.llen("foldwise") == 0
