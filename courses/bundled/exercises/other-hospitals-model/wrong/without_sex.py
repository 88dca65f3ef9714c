# One cut-off for everyone misses far more women.
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    columns = make_column_transformer((StandardScaler(), ["marker_a", "marker_b", "marker_c", "marker_d"]))
    return make_pipeline(columns, LogisticRegression(class_weight="balanced")).fit(X, y)
