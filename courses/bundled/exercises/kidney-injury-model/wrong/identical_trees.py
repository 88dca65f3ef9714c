"""Gives every tree all the rows and all the features, so they make the same errors."""

from sklearn.ensemble import RandomForestClassifier


def train(X, y):
    return RandomForestClassifier(n_estimators=10, bootstrap=False, max_features=None, random_state=0).fit(
        X, y
    )
