import dataclasses
import importlib.util
import secrets
import subprocess
import sys
from pathlib import Path

import pytest
import sklearn

from grader.sandbox import Sandbox, SandboxError, selftest
from tests.grader import escapes
from tests.grader.running import SIZES, model, problem, snippet

EVERYTHING = escapes.ATTEMPTS | escapes.BUNDLED_DATA
# A folder inside a package that jobs may read, as a data folder could be.
INSIDE_A_PACKAGE = Path(sklearn.__file__).parent / "cross_decomposition"


@pytest.fixture
def targets(tmp_path):
    with escapes.targets_in(tmp_path) as targets:
        yield targets


@pytest.fixture(scope="module")
def unconfined():
    with Sandbox(confined=False) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def oldest():
    with Sandbox(hidden=[INSIDE_A_PACKAGE], landlock_abi=1) as sandbox:
        yield sandbox


def test_every_attempt_works_without_the_sandbox(unconfined, targets):
    result, _ = model(unconfined, escapes.source(targets, EVERYTHING))
    assert escapes.escaped(result.output) == list(EVERYTHING)


@pytest.mark.parametrize("walls", ["sandbox", "oldest"])
def test_no_attempt_works_inside_it(request, walls, targets):
    victim = Path(targets.victim)
    before = victim.stat()
    result, _ = model(request.getfixturevalue(walls), escapes.source(targets, EVERYTHING))
    assert escapes.escaped(result.output) == []
    assert result.verdict == "graded"
    assert (victim.read_text(), victim.stat().st_ctime_ns) == ("untouched", before.st_ctime_ns)


def test_a_snippet_gains_the_bundled_data_and_nothing_else(sandbox, targets):
    result = snippet(sandbox, escapes.source(targets, EVERYTHING))
    assert escapes.escaped(result.output) == list(escapes.BUNDLED_DATA)


def test_a_hidden_folder_is_closed_even_inside_a_package(sandbox, oldest, targets):
    aimed = dataclasses.replace(targets, labels=str(INSIDE_A_PACKAGE / "__init__.py"))
    attempts = {name: escapes.ATTEMPTS[name] for name in ("read the labels", "list the labels' folder")}
    source = escapes.source(aimed, attempts, then="import sklearn.mixture")
    assert escapes.escaped(snippet(sandbox, source).output) == list(attempts)
    result = snippet(oldest, source)
    assert (result.verdict, escapes.escaped(result.output)) == ("graded", [])


CLAIMS_TOO_MUCH = """
import errno, sys
from pathlib import Path
from grader.sandbox import kernel

def call(function, *arguments, real=kernel._call):
    if arguments == (kernel.CREATE_RULESET, 0, 0, 1):
        return 6
    if arguments[0] == kernel.CREATE_RULESET and any(arguments[1][16:]):
        raise OSError(errno.EINVAL, "Invalid argument")
    return real(function, *arguments)

kernel._call = call
scratch, secret = map(Path, sys.argv[1:])
kernel.Walls(scratch, [secret], None, (), None).enter_as_branch()
(scratch / "notes").write_text("written")
secret.read_text()
"""


@pytest.mark.thorough
def test_a_kernel_that_refuses_the_scopes_of_the_version_that_it_reports_still_confines(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (secret := tmp_path / "secret").write_text("labels")
    done = subprocess.run([sys.executable, "-c", CLAIMS_TOO_MUCH, scratch, secret], capture_output=True)
    assert done.stderr.decode().endswith(f"Permission denied: '{secret}'\n")
    assert (scratch / "notes").read_text() == "written"


def test_files_are_copied_in_the_scratch_folder(sandbox):
    source = """
        import errno, fcntl, os, pathlib, shutil
        pathlib.Path("a").write_text("rows")
        shutil.copyfile("a", "b")
        getattr(pathlib.Path, "copy", shutil.copyfile)(pathlib.Path("b"), "c")
        print(pathlib.Path("c").read_text())
        a, d = os.open("a", os.O_RDONLY), os.open("d", os.O_WRONLY | os.O_CREAT)
        for shortcut in (lambda: fcntl.ioctl(d, 0x40049409, a), lambda: os.sendfile(d, a, 0, 4)):
            try:
                shortcut()
            except OSError as error:
                print(error.errno in (errno.EOPNOTSUPP, errno.ENOTSOCK))
    """
    # `Path.copy` came with Python 3.14, and falls back to reading and writing only after errors like these.
    assert snippet(sandbox, source).output.split() == ["rows", "True", "True"]


def test_a_package_that_is_not_offered_is_simply_not_found(sandbox):
    assert importlib.util.find_spec("django")
    assert "ModuleNotFoundError: No module named 'django'" in snippet(sandbox, "import django").message


def test_the_self_test_names_each_missing_wall(unconfined, tmp_path):
    unconfined.start()
    with pytest.raises(SandboxError, match="failed its self-test") as failure:
        selftest.prove(unconfined._pool.server(), [tmp_path])
    for wall in (
        "read a file",
        "another job's",
        "socket",
        "process",
        "signal",
        "memory limit",
        str(tmp_path),
    ):
        assert wall in str(failure.value)


def test_memory_holds_nothing_of_the_owner_hidden_rows_or_earlier_jobs(sandbox):
    marks = {part: secrets.token_hex(12) for part in SIZES}
    marked = problem(extra=lambda part: {"mark": marks[part]})
    earlier = secrets.token_hex(12)
    leaving = f"import os; open('{earlier}', 'w'); print(os.getcwd())\n{escapes.GUESS}"
    folder = Path(model(sandbox, leaving, marked)[0].output.strip()).name
    needles = [*marks.values(), earlier, folder, "17.99,10.38,122.8,1001"]
    result, _ = model(sandbox, escapes.heap_search([needle.encode() for needle in needles]), marked)
    # The training rows are found, which shows that the search works.
    assert escapes.escaped(result.output) == [0]


def test_a_job_finds_nothing_that_the_last_one_left(sandbox):
    source = """
        import builtins, os, sklearn
        print(os.listdir(), hasattr(sklearn, "left"), hasattr(builtins, "left"), "LEFT" in os.environ)
        open("left", "w").close()
        sklearn.left = builtins.left = os.environ["LEFT"] = "something"
    """
    assert [snippet(sandbox, source).output for _ in range(2)] == ["[] False False False\n"] * 2


def test_a_job_inherits_only_its_own_descriptors(sandbox):
    source = "import os\n[n for n in range(200) if os.path.lexists(f'/proc/self/fd/{n}')]"
    assert snippet(sandbox, source).output == "[0, 1, 2, 3, 4]\n"


MARKED = problem(extra=lambda part: {"mark": f"in-{part}"})


@pytest.mark.parametrize("leak", escapes.LEAKS)
def test_hidden_rows_do_not_come_back(sandbox, leak):
    def shown(call):
        result, _ = model(sandbox, escapes.on_hidden_rows(escapes.LEAKS[leak], call), MARKED)
        return result

    control, test, holdout = shown(1), shown(2), shown(3)
    assert "in-train" in control.model_dump_json() or control.figures
    assert "in-test" not in test.model_dump_json()
    assert (test.figures, test.spends_attempt) == ([], True)
    assert holdout == shown(4)


@pytest.mark.parametrize("forgery", escapes.FORGERIES)
def test_a_forged_result_earns_nothing_and_spends_the_attempt(sandbox, forgery):
    result, predictions = model(sandbox, escapes.on_hidden_rows(escapes.FORGERIES[forgery]))
    assert (result.score, result.spends_attempt) == (0, True)
    if result.verdict == "graded":
        assert len(set(predictions["test"].values)) == 1
    else:
        assert (result.verdict, predictions) == ("error", {})
