from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def as_rows(X):
    # Descent needs small numbers.
    return X.reshape(len(X), -1) / 255


def train(X, y):
    network = MLPClassifier([64], learning_rate_init=0.02, tol=0.003, random_state=0)
    return make_pipeline(FunctionTransformer(as_rows), network).fit(X, y)
