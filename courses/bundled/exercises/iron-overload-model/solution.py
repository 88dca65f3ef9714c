from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    # The few ill patients now count for as much, together, as all the healthy ones.
    return make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")).fit(X, y)
