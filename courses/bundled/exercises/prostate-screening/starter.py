from sklearn.svm import SVC


def train(X, y):
    return SVC().fit(X, y)
