from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    model = DecisionTreeClassifier(max_depth=5, random_state=0)

    X_fit, X_check, y_fit, y_check = train_test_split(X, y, test_size=0.3, random_state=0)
    print(f"Accuracy on rows kept back: {model.fit(X_fit, y_fit).score(X_check, y_check):.3f}")

    return model.fit(X, y)
