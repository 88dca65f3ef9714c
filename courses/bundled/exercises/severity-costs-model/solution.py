import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# Rows are actual grades and columns are answers: mild, moderate, severe.
COSTS = np.array([[0, 1, 3], [5, 0, 2], [25, 8, 0]])


class Grader:
    def __init__(self, model):
        self.model = model

    def predict(self, X):
        expected_costs = self.model.predict_proba(X) @ COSTS
        return self.model.classes_[expected_costs.argmin(axis=1)]


def train(X, y):
    return Grader(make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y))
