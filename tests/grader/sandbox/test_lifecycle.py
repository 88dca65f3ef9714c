import contextlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest

from grader.sandbox import Sandbox, SandboxError, packages
from tests import sites
from tests.grader.running import gone, snippet

eventually = partial(sites.eventually, seconds=20, pause=0.01)


@pytest.mark.thorough
def test_it_serves_many_threads_and_recovers_from_any_death(monkeypatch):
    monkeypatch.setenv("FOLDWISE_SECRET", "not for jobs")
    with Sandbox(slots=2) as sandbox, ThreadPoolExecutor(4) as threads:
        outputs = threads.map(lambda n: snippet(sandbox, f"{n} * 2").output, range(12))
        assert list(outputs) == [f"{n * 2}\n" for n in range(12)]
        assert "FOLDWISE" not in snippet(sandbox, "import os; dict(os.environ)").output

        server = psutil.Process(sandbox.pid)
        sandbox._pool._forking.submit(int).result()
        for spare in (spares := server.children()):
            with contextlib.suppress(psutil.NoSuchProcess):
                spare.kill()
        assert eventually(lambda: all(map(gone, spares)))
        assert snippet(sandbox, "1").output == "1\n"

        root = sandbox._pool.server().root
        running = threads.submit(snippet, sandbox, "open('begun', 'w')\nwhile True: pass")
        assert eventually(lambda: any((folder / "begun").exists() for folder in root.iterdir()))
        children = server.children()
        server.kill()
        with pytest.raises(SandboxError, match=r"fork server stopped|killed from outside"):
            running.result()
        assert eventually(lambda: all(map(gone, children)))
        assert snippet(sandbox, "2").output == "2\n"
        assert not root.exists()
        server, root = psutil.Process(sandbox.pid), sandbox._pool.server().root
    assert gone(server)
    assert not root.exists()
    with pytest.raises(SandboxError, match="closed"):
        snippet(sandbox, "3")


OWNER = """
import sys
import grader.runs.functions
from grader.runs.programs import script
from grader.sandbox import Sandbox, packages
from grader.schema import Limits
from grader.runs.snippets import run_snippet

packages()
sandbox = Sandbox()
sandbox.start()
print(sorted({"numpy", "pandas", "sklearn", "matplotlib"} & set(sys.modules)), flush=True)
run_snippet(sandbox, script("loop", "open('begun', 'w')\\nwhile True: pass"), Limits())
"""


@pytest.mark.thorough
def test_the_owner_stays_light_and_everything_dies_with_it(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", OWNER], stdout=subprocess.PIPE, env=environment) as owner:
        try:
            assert owner.stdout.readline() == b"[]\n"
            assert eventually(lambda: list(tmp_path.glob("*/*/begun")))
            descendants = psutil.Process(owner.pid).children(recursive=True)
        finally:
            owner.kill()
    assert len(descendants) >= 2
    assert eventually(lambda: all(map(gone, descendants)))
    assert list(tmp_path.iterdir()) == []


def test_finished_jobs_leave_no_descriptor_or_folder(sandbox):
    def held():
        folder = Path(snippet(sandbox, "import os; print(os.getcwd())").output.strip())
        sandbox._pool._forking.submit(int).result()
        assert eventually(lambda: not folder.exists())
        return psutil.Process().num_fds(), len(list(folder.parent.iterdir()))

    before, *_, after = [held() for _ in range(6)]
    assert after[0] <= before[0]
    assert after[1] == before[1]


def test_another_system_is_told_that_there_is_no_sandbox(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with Sandbox() as sandbox, pytest.raises(SandboxError, match="no sandbox on darwin"):
        sandbox.start()


def test_every_listed_package_can_be_imported_at_its_listed_version(sandbox):
    named = {"scikit-learn": "sklearn", "xgboost-cpu": "xgboost", "imbalanced-learn": "imblearn"}
    modules = [named.get(name, name) for name in packages()]
    result = snippet(sandbox, f"[__import__(name).__version__ for name in {modules}]")
    assert result.output == f"{list(packages().values())}\n"
    assert sandbox.versions["python"] == sys.version.split()[0]


def test_a_package_can_look_up_its_version_once_the_import_caches_are_empty(sandbox):
    code = "import importlib.metadata as m; m.FastPath.__new__.cache_clear(); m.version('Scikit.Learn')"
    assert snippet(sandbox, code).output == f"{packages()['scikit-learn']!r}\n"
