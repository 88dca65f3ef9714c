import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

NUMBERS = ["age", "earlier_stays", "haemoglobin", "albumin", "nights", "weekend"]


def add_features(X):
    admitted, discharged = pd.to_datetime(X["admitted"]), pd.to_datetime(X["discharged"])
    return X.assign(nights=(discharged - admitted).dt.days, weekend=discharged.dt.day_of_week >= 5)


def train(X, y):
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), NUMBERS),
        (OneHotEncoder(handle_unknown="ignore"), ["ward", "lives"]),
    )
    model = make_pipeline(FunctionTransformer(add_features), prepare, LogisticRegression())
    model.expected_score = cross_val_score(model, X, y, cv=3, scoring="roc_auc").mean()
    return model.fit(X, y)
