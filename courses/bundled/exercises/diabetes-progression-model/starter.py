import matplotlib.pyplot as plt
from sklearn.linear_model import LinearRegression


def train(X, y):
    """Return a fitted model that predicts a number for each row."""
    model = LinearRegression().fit(X, y)

    column = "age"
    plt.scatter(X[column], y - model.predict(X), s=4)
    plt.xlabel(column)
    plt.ylabel("residual")
    plt.show()
    return model
