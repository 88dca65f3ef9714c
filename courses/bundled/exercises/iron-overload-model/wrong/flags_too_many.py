"""Weights the ill so heavily that the clinic is swamped by false alarms."""

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    return make_pipeline(StandardScaler(), LogisticRegression(class_weight={"yes": 2000, "no": 1})).fit(X, y)
