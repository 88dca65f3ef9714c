# Without scaling, the columns with the largest numbers decide who is a neighbour.
from sklearn.neighbors import KNeighborsClassifier


def train(X, y):
    return KNeighborsClassifier().fit(X, y)
