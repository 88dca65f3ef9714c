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
        # A row for each patient, and a column for each grade, in the same order.
        probabilities = self.model.predict_proba(X)
        return self.model.classes_[probabilities.argmax(axis=1)]


def train(X, y):
    return Grader(make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y))
