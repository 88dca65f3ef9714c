from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder


def train(X, y):
    prepare = make_column_transformer(
        (SimpleImputer(add_indicator=True), ["age", "earlier_stays", "haemoglobin", "albumin"]),
        (OneHotEncoder(handle_unknown="ignore"), ["ward", "lives"]),
    )
    return make_pipeline(prepare, LogisticRegression(solver="liblinear")).fit(X, y)
