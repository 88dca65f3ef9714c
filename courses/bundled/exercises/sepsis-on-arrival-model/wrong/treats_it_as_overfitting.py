"""Reaches for a forest of small trees, which lean on the same column."""

from sklearn.ensemble import RandomForestClassifier


def train(X, y):
    return RandomForestClassifier(n_estimators=30, max_depth=3, random_state=0).fit(X, y)
