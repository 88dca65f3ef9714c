from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    # Most doses are given after sepsis is recognised, so the count is not known on arrival.
    known_in_time = make_column_transformer(("drop", ["antibiotic_doses"]), remainder="passthrough")
    return make_pipeline(known_in_time, StandardScaler(), LogisticRegression()).fit(X, y)
