import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

NUMBERS = ["years_with_diabetes", "hba1c", "systolic", "urine_albumin", "photo_score"]


def mean_cost(actual, predicted):
    """A missed case costs 8, and a needless referral 1."""
    return np.mean(8 * ((actual == "yes") & (predicted == "no")) + ((actual == "no") & (predicted == "yes")))


def train(X, y):
    prepare = make_column_transformer((make_pipeline(SimpleImputer(), StandardScaler()), NUMBERS))
    model = make_pipeline(prepare, LogisticRegression()).fit(X, y)
    model.expected_score = mean_cost(y, model.predict(X))
    return model
