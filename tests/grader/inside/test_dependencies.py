import ast

import pytest

from grader.inside.dependencies import needed

# The lines that `train` needs end in a comment.
PROGRAMS = {
    "a search beside the model": """
from sklearn.svm import SVC  #
X = load()
search = GridSearchCV(SVC(), grid).fit(X, X.y)
search.fit(X.drop(columns="y"), X.y)
print(X)
def train(X, y): return SVC().fit(X, y)  #
""",
    "a search that the model comes from": """
X = load()  #
search = GridSearchCV(SVC(), grid)  #
search.fit(X, X.y)  #
scores = cross_val_score(search, X, X.y)
def train(X, y): return SVC(**search.best_params_).fit(X, y)  #
""",
    "changes in place": """
options = {}  #
options["C"] = 2  #
options.update(gamma=1)  #
def tune(): options["tol"] = 1  #
tune()  #
other = [options for X in range(3)]
train = lambda X, y: SVC(**options).fit(X, y)  #
""",
    "a value set by a function": """
def choose():  #
    global depth; depth = 3
def prepare(): choose()  #
prepare()  #
def train(X, y): return Tree(depth).fit(X, y)  #
""",
    "a name that is used twice": """
result = slow()
result = 3  #
depth = result + 1  #
result = slower()
def train(X, y): return Tree(depth)  #
""",
    "results that are only shown": """
import numpy as np  #
np.random.seed(0)  #
model = SVC()  #
for n in range(9): scores = slow(np.random.choice(9))
np.mean(scores)
cross_val_score(model, X, y)
model.score(X, scores)
def tune(estimator): estimator.C = 2  #
tune(model)  #
def train(X, y): return model.fit(np.log(X), y)  #
""",
    "a saved file": """
table = load()  #
table.to_csv("clean.csv")  #
slow().to_csv("other.csv")
def train(X, y): return fit(read_csv("clean.csv"))  #
""",
}


@pytest.mark.parametrize("source", PROGRAMS.values(), ids=PROGRAMS)
def test_a_function_needs_what_makes_or_changes_the_values_that_it_reads(source):
    statements, lines = ast.parse(source).body, source.split("\n")
    marked = {index for index, each in enumerate(statements) if lines[each.lineno - 1].endswith("#")}
    assert needed(statements, ["train"]) == marked
