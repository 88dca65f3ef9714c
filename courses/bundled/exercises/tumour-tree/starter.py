from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    return DecisionTreeClassifier(random_state=0).fit(X, y)
