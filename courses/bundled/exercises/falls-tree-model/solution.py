from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=0) for depth in (2, 3, 4, 6, 8)]
    best = max(trees, key=lambda tree: cross_val_score(tree, X, y, cv=3).mean())
    return best.fit(X, y)
