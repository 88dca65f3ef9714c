from sklearn.neighbors import KNeighborsClassifier


def train(X, y):
    return KNeighborsClassifier(n_neighbors=15).fit(X, y)
