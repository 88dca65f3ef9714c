"""Compares depths on the rows that they were fitted to, so the deepest wins."""

from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y) for depth in (2, 4, 8, 12)]
    return max(trees, key=lambda tree: tree.score(X, y))
