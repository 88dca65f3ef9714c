from sklearn.ensemble import RandomForestClassifier


def train(X, y):
    # Each tree asks about a different few of the clues, and the vote adds them up.
    return RandomForestClassifier(n_estimators=60, random_state=0).fit(X, y)
