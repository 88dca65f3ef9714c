from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    return DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)
