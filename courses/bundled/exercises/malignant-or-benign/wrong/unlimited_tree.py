# All thirty columns, and all the freedom to memorise them.
from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    return DecisionTreeClassifier().fit(X, y)
