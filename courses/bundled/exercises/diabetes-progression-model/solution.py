from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler


def train(X, y):
    # The residuals bend with BMI, so the line needs squares and products to work with.
    return make_pipeline(StandardScaler(), PolynomialFeatures(2), LinearRegression()).fit(X, y)
