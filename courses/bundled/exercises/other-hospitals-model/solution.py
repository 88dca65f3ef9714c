from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def train(X, y):
    # The machine's columns only name the hospital. The markers' usual levels differ by sex.
    markers = ["marker_a", "marker_b", "marker_c", "marker_d"]
    columns = make_column_transformer((StandardScaler(), markers), (OneHotEncoder(), ["sex"]))
    return make_pipeline(columns, LogisticRegression(class_weight="balanced")).fit(X, y)
