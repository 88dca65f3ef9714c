"""Closes the gap by learning almost nothing."""

from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y)
