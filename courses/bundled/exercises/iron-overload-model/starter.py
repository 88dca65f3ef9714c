from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X, y):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    print(f"Training accuracy: {model.score(X, y):.3f}")
    print(confusion_matrix(y, model.predict(X), labels=["yes", "no"]))
    return model
