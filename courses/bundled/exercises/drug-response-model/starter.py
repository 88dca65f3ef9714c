from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def train(X, y):
    model = make_pipeline(StandardScaler(), SVC())
    return model.fit(X, y)
