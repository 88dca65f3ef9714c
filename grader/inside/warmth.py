"""Does, once and on made-up rows, the work that every job would otherwise begin with."""

import builtins
import pickle
import pkgutil
import site
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from types import ModuleType

import numpy as np
import pandas as pd

from grader.inside import channel, figures, loading, magics, training

# Anything else is imported by the job that wants it: each module here makes every fork a little slower.
_SKLEARN = (
    "cluster compose datasets decomposition dummy ensemble feature_extraction.text feature_selection impute "
    "linear_model metrics model_selection naive_bayes neighbors neural_network pipeline preprocessing "
    "svm tree"
)
# What code that imports a package goes on to import, itself or through the package's first calls.
_PARTS = {
    "statsmodels": ["statsmodels.api", "statsmodels.formula.api"],
    "torch": ["torch._dynamo"],
    "tqdm": ["tqdm.auto", "tqdm.notebook"],
}
_REHEARSAL = """
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

def train(X, y):
    DecisionTreeClassifier(max_depth=2).fit(numbers := X[list("abcd")], y).predict(numbers)
    columns = make_column_transformer((OneHotEncoder(), ["word"]), remainder=StandardScaler())
    return make_pipeline(columns, LogisticRegression(max_iter=20, tol=0.1)).fit(X, y)
"""
_rows: bytes


def preload(library: str | None) -> None:
    """Warm the main fork server. It loads none of scikit-learn's data files: children would inherit them."""
    global _rows
    for name in _SKLEARN.split():
        import_module(f"sklearn.{name}")
    for name in ("authors", "functions", "notebook"):
        import_module(f"grader.inside.{name}")
    if library:
        # Only the empty package: its modules are imported by the generators' branch.
        found = pkgutil.iter_modules(import_module(library).__path__, f"{library}.")
        _PARTS[library] = [module.name for module in found]

    X = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 4)), columns=list("abcd"))
    y = pd.Series(np.where(X["a"] > 0, "yes", "no"), name="target")
    _rows = pickle.dumps((X.assign(word=list("xyz") * 8), y), protocol=5)
    with warnings.catch_warnings(action="ignore"):
        _fit_common_models(X, y)
        _draw()
        # Python specialises code that has run several times, by writing to it.
        for _ in range(12):
            rehearse()

    site.setquit()
    vars(builtins)["display"] = loading.display
    # A starter notebook's cells call the client, which has nothing to do here.
    client = sys.modules["foldwise_client"] = ModuleType("foldwise_client")
    vars(client).update(dict.fromkeys(("connect", "check", "run", "submit"), lambda *_, **__: None))
    sys.argv[:] = ["submission"]
    sys.dont_write_bytecode = True
    channel.capture_output()


def preload_more(modules: list[str]) -> None:
    """Import an exercise's packages, in a branch of the fork server."""
    for name in (name for module in modules for name in (module, *_PARTS.get(module, ()))):
        # A module that does not load fails the jobs that import it, with its own message.
        with suppress(Exception):
            import_module(name)
    if torch := sys.modules.get("torch"):
        # Its first sum reads /proc/cpuinfo, which a job cannot.
        (torch.ones(2, 2) @ torch.ones(2, 2)).sum()
        torch.get_num_threads()
    if notebook := sys.modules.get("tqdm.notebook"):
        # Its bars need a notebook's widgets.
        plain = sys.modules["tqdm.std"]
        vars(notebook).update(tqdm=plain.tqdm, tqdm_notebook=plain.tqdm, trange=plain.trange)


def rehearse() -> None:
    """Run a tiny job. In an idle child this copies, ahead of time, the pages that a real one writes to."""
    X, y = pickle.loads(_rows)
    namespace: dict[str, object] = {}
    exec(compile(magics.parse(_REHEARSAL, "rehearsal")[0], "rehearsal", "exec"), namespace)
    model = namespace["train"](X.copy(), y)  # type: ignore[operator]
    training.Predictor(("yes", "no"), "none", model=model).table(X)


def _fit_common_models(X: pd.DataFrame, y: pd.Series) -> None:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LinearRegression, LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    for model in (LogisticRegression(), RandomForestClassifier(2), KNeighborsClassifier(algorithm="brute")):
        repr(make_pipeline(StandardScaler(), model).fit(X, y).predict_proba(X))
    LinearRegression().fit(X, X["a"])
    # BLAS reserves its buffers at the first large product, and aborts if a limit refuses them.
    import_module("scipy.linalg.blas").dgemm(1, square := np.ones((200, 200)), square @ square)
    repr(X.describe())
    X.to_csv()


def _draw() -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(2, 2))
    axes.plot([0, 1], label="line")
    axes.scatter([0], [1])
    axes.legend()
    figures.render(figure)
    pyplot.close(figure)
