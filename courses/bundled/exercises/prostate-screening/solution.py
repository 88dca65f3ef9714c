from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    # Without the weights, the five clear men for each cancer push the boundary into the cancers.
    return make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")).fit(X, y)
