from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def train(X, y):
    grid = {"svc__C": [10, 100], "svc__gamma": [0.1, 0.3, 1]}
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=3)
    # Nested: the whole search is scored on rows that it did not see.
    search.expected_score = cross_val_score(search, X, y, cv=5).mean()
    return search.fit(X, y)
