from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    # A small C keeps the weights modest, and "balanced" makes the rarer, malignant rows count for more.
    classifier = LogisticRegression(C=0.1, class_weight="balanced")
    return make_pipeline(StandardScaler(), classifier).fit(X, y)
