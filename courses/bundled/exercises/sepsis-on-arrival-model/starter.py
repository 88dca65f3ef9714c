from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    model = DecisionTreeClassifier(max_depth=5, random_state=0)
    print(f"Cross-validated accuracy: {cross_val_score(model, X, y, cv=5).mean():.3f}")
    return model.fit(X, y)
