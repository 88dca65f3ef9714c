from sklearn.linear_model import LassoCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    # Few proteins matter, which suits the lasso. Scaling makes it charge them all alike.
    return make_pipeline(StandardScaler(), LassoCV(alphas=20, eps=0.02)).fit(X, y)
