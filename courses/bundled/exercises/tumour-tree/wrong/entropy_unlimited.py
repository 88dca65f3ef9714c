from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    return DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X, y)
