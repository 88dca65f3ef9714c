# The penalty falls on the proteins that happen to have small numbers.
from sklearn.linear_model import LassoCV


def train(X, y):
    return LassoCV(alphas=20, eps=0.02).fit(X, y)
