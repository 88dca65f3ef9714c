from sklearn.svm import SVC


def train(X, y):
    return SVC(class_weight="balanced").fit(X, y)
