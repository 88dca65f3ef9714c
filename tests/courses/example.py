"""The example course that the tests use."""

from pathlib import Path

from exercises.folders import Folder, digest

EXAMPLE = Path(__file__).parent / "example_course"
FILES = {
    path.relative_to(EXAMPLE).as_posix(): path.read_text()
    for path in EXAMPLE.rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
}
SOLUTION = FILES["exercises/tumours/solution.py"]
GINI = FILES["exercises/gini-function/solution.py"]
TREE = """from sklearn.tree import DecisionTreeClassifier

def train(X, y):
    return DecisionTreeClassifier(max_depth={depth}, random_state=0).fit(X, y)
"""


def example(changes=()):
    """Return the course's files, with some replaced or, for None, removed."""
    files = {
        path: content if isinstance(content, bytes) else content.encode()
        for path, content in (FILES | dict(changes)).items()
        if content is not None
    }
    return Folder({path: digest(content) for path, content in files.items()}, files.__getitem__)


def edited(path, old, new):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new)}
