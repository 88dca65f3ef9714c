from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score


def train(X, y):
    model = LinearRegression().fit(X, y)
    print(f"Training R²: {model.score(X, y):.2f}")
    print(f"Cross-validated R²: {cross_val_score(model, X, y).mean():.2f}")
    return model
