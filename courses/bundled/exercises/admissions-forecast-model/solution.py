import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def features(X):
    # The lags follow the level, and a column for each weekday gives the rhythm.
    weekday = pd.to_datetime(X["date"]).dt.day_of_week
    return X.drop(columns="date").assign(**{f"day_{day}": weekday == day for day in range(6)})


def train(X, y):
    return make_pipeline(FunctionTransformer(features), LinearRegression()).fit(X, y)
