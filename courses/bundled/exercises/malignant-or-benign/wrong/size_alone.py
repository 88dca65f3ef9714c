# One question about size leaves a small gap, and misses many cancers.
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    size = make_column_transformer(("passthrough", ["mean radius"]))
    return make_pipeline(size, DecisionTreeClassifier(max_depth=1)).fit(X, y)
