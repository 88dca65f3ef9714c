import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeRegressor


def features(X):
    dates = pd.to_datetime(X["date"])
    return pd.DataFrame({"day": (dates - pd.Timestamp("2020-01-01")).dt.days})


def train(X, y):
    return make_pipeline(FunctionTransformer(features), DecisionTreeRegressor()).fit(X, y)
