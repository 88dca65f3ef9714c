"""An exercise's files, warm imports and forbidden modules, in the real sandbox."""

import hashlib
import os
from pathlib import Path

import psutil
import pytest

from grader.runs.authors import generate
from grader.runs.programs import script
from grader.sandbox import Sandbox, SandboxError, supplies
from grader.sandbox.job import request
from grader.sandbox.libraries import imports_in
from grader.schema import Limits
from tests.grader.running import gone, model, snippet
from tests.sites import eventually


def given(sandbox, files, reads=None):
    contents = {hashlib.sha256(content).hexdigest(): content for content in files.values()}

    def read(digest):
        if reads is not None:
            reads.append(digest)
        return contents[digest]

    digests = {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}
    return sandbox.using(files=digests, read=read)


def test_files_are_read_at_their_paths_and_fetched_once(sandbox):
    reads = []
    exercise = given(sandbox, {"data/a.csv": b"x\n1\n2\n", "util.py": b"def twice(x): return 2 * x"}, reads)
    code = "import pandas, util\nprint(util.twice(pandas.read_csv('data/a.csv').x.sum()))"
    assert [snippet(exercise, code).output for _ in range(3)] == ["6\n"] * 3
    assert len(reads) == 2


def test_what_a_job_writes_is_its_own(sandbox):
    exercise = given(sandbox, {"data/a.txt": b"a", "b.txt": b"b", "c.txt": b"c"})
    code = """
        import os
        shared = os.path.realpath("b.txt")
        print(open("data/a.txt").read(), open("b.txt").read(), open("c.txt").read(), os.listdir("data"))
        open("data/a.txt", "a").write("+")
        open("b.txt", "w").write("new")
        open("data/more.txt", "w").close()
        os.remove("c.txt")
        print(open("data/a.txt").read(), open("b.txt").read())
        os.remove(shared)
    """
    for _ in range(2):
        result = snippet(exercise, code)
        assert result.output == "a b c ['a.txt']\na+ new\n"
        assert "PermissionError" in result.message


def test_a_folder_of_many_files_counts_against_no_limit(sandbox):
    exercise = given(sandbox, {f"images/{n % 3}/{n}.txt": b"x" for n in range(1100)})
    code = "import os, time; time.sleep(0.1); sum(len(names) for _, _, names in os.walk('images'))"
    assert snippet(exercise, code).output == "1100\n"


def test_one_exercise_cannot_read_the_files_of_another(sandbox):
    first, second = given(sandbox, {"a.txt": b"first"}), given(sandbox, {"a.txt": b"second"})
    path = snippet(first, "import os; print(os.path.realpath('a.txt'))").output.strip()
    assert snippet(first, f"print(open({path!r}).read())").output == "first\n"
    for other in (second, sandbox):
        assert "PermissionError" in snippet(other, f"open({path!r})").message
        assert "PermissionError" in snippet(other, f"import os; os.listdir('{Path(path).parent}')").message


def test_the_training_rows_do_not_overwrite_a_shared_file(sandbox):
    exercise = given(sandbox, {"train.csv": b"given"})
    model(exercise, "def train(X, y): pass")
    assert snippet(exercise, "print(open('train.csv').read())").output == "given\n"


def test_a_job_holds_a_companion_in_its_own_slot(sandbox):
    def run(job, code):
        job.ask(request("loading.run", script("work.py", code)))
        return job.transcript.result("graded").output

    exercise, limits = sandbox.using(forbid=["scipy"]), Limits()
    assert sandbox.slots == 1
    with (
        exercise.job(limits, datasets=True) as student,
        given(exercise, {"tests.txt": b"hidden"}).job(limits, datasets=True, companion=True) as checker,
    ):
        assert run(checker, "import os, scipy; os.listdir()") == "['tests.txt']\n"
        assert run(student, "import os; os.listdir()") == "[]\n"


def test_imports_are_warm_only_for_the_exercise_that_has_them(sandbox):
    code = "import sys; 'tqdm' in sys.modules, 'django' in sys.modules"
    assert snippet(sandbox.using(imports=["tqdm.auto", "django"]), code).output == "(True, False)\n"
    assert snippet(sandbox, code).output == "(False, False)\n"
    assert sandbox.using(imports=["sklearn", "os"]).workspace == sandbox.workspace


def test_only_generators_can_import_the_ready_made_ones(sandbox):
    assert "ModuleNotFoundError" in snippet(sandbox, "import exercises.generators.trees").message
    source = "import exercises.generators.trees\ndef generate(rng): return 1"
    assert generate(sandbox, "own.py", source, [0], {}, Limits()) == [1]


@pytest.mark.parametrize(
    "code",
    [
        "import sklearn.tree",
        "from sklearn import tree",
        "from sklearn.tree._classes import DecisionTreeClassifier",
        "import sklearn; sklearn.tree.DecisionTreeClassifier",
        "import importlib; importlib.import_module('sklearn.tree')",
        "import sys; getattr(sys.modules['sklearn.tree'], 'DecisionTreeClassifier')",
        "exec('import sklearn.tree')",
        "open('mine.py', 'w').write('import sklearn.tree'); import mine",
    ],
)
def test_a_forbidden_module_is_refused(sandbox, code):
    assert snippet(sandbox, code).verdict == "graded"
    message = snippet(sandbox.using(forbid=["sklearn.tree"]), code).message
    assert message.endswith("ImportError: sklearn.tree may not be used in this exercise.")


def test_libraries_and_given_files_still_use_a_forbidden_module(sandbox):
    exercise = given(sandbox, {"util.py": b"from numpy import pi"}).using(forbid=["numpy", "sklearn.tree"])
    code = """
        import pandas, util
        from sklearn.ensemble import RandomForestClassifier
        X = pandas.DataFrame({"a": [0, 1] * 5})
        print(RandomForestClassifier(3).fit(X, X.a).score(X, X.a), X.values.sum(), round(util.pi))
    """
    assert snippet(exercise, code).output == "1.0 5 3\n"


def test_imports_are_found_in_text_that_is_not_python():
    text = "%matplotlib inline\nimport a.b as c, d  # e\n  from f.g import h\nfrom . import i\nx = 'import j'"
    assert imports_in(text) == {"a", "d", "f"}


def test_a_package_that_is_not_installed_is_named(monkeypatch):
    monkeypatch.setenv("FOLDWISE_PACKAGES", "rich, no-such-package")
    with Sandbox() as sandbox, pytest.raises(SandboxError, match="`no-such-package`, which is not installed"):
        sandbox.start()


@pytest.mark.thorough
def test_further_packages_are_offered_and_what_is_kept_is_bounded(monkeypatch):
    monkeypatch.setenv("FOLDWISE_PACKAGES", "defusedxml,platformdirs")
    monkeypatch.setattr(supplies, "MOST_BRANCHES", 1)
    monkeypatch.setattr(supplies, "MOST_FILE_BYTES", 10)

    def run(module, content):
        code = f"import os, {module}; print(os.getppid(), os.path.realpath('a.txt'))"
        branch, path = snippet(
            given(sandbox, {"a.txt": content}).using(imports=[module]), code
        ).output.split()
        return int(branch), path

    with Sandbox() as sandbox:
        assert "defusedxml" in sandbox.versions
        first = run("defusedxml", b"8 bytes.")
        assert run("defusedxml", b"8 bytes.") == first
        second = run("platformdirs", b"8 others")
        assert eventually(lambda: not psutil.pid_exists(first[0]) and not os.path.lexists(first[1]))
        sandbox._pool._forking.submit(int).result()
        doomed = [branch := psutil.Process(second[0]), *branch.children()]
        branch.kill()
        assert eventually(lambda: all(map(gone, doomed)))
        third = run("platformdirs", b"8 others")
        assert third[0] != second[0]
    assert eventually(lambda: not psutil.pid_exists(third[0]))


@pytest.mark.thorough
def test_the_default_packages_do_real_work(sandbox):
    code = """
        import lightgbm, seaborn, xgboost
        import statsmodels.api as sm
        from imblearn.over_sampling import SMOTE
        from sklearn.datasets import load_iris
        from tqdm.notebook import tqdm
        X, y = load_iris(return_X_y=True)
        for model in tqdm([xgboost.XGBClassifier(n_jobs=-1), lightgbm.LGBMClassifier(verbose=-1)]):
            assert model.fit(X, y).score(X, y) > 0.95
        assert len(SMOTE().fit_resample(X[:70], y[:70])[1]) == 100
        assert round(sm.OLS(2 * y, y).fit().params[0]) == 2
        seaborn.histplot(y);
    """
    result = snippet(sandbox.using(imports=imports_in(code)), code)
    assert (result.verdict, result.message, len(result.figures)) == ("graded", "", 1)
