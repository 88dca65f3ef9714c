from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    """Return a model fitted to X and y."""
    columns = ["mean radius", "mean texture"]
    keep = ("passthrough", columns)
    model = make_pipeline(
        make_column_transformer(keep),
        DecisionTreeClassifier(max_depth=None),
    )
    return model.fit(X, y)
