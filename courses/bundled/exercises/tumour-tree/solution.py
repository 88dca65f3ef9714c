from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    # A leaf of 20 rows cannot be built around a few tumours that look like the other class.
    return DecisionTreeClassifier(max_depth=5, min_samples_leaf=20, random_state=0).fit(X, y)
