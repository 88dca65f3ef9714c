from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def train(X, y):
    grid = {"svc__C": [10, 100], "svc__gamma": [0.1, 0.3, 1]}
    return GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=3).fit(X, y)
