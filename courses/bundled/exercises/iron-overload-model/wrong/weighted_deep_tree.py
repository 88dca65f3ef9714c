"""Weights the classes, but grows pure leaves, in which weights change no vote."""

from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    return DecisionTreeClassifier(class_weight="balanced", random_state=0).fit(X, y)
