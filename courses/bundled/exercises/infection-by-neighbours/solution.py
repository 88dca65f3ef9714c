from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def model(k):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=k))


def train(X, y):
    X_fit, X_check, y_fit, y_check = train_test_split(X, y, test_size=0.3, random_state=0)
    best = max([1, 7, 15, 25], key=lambda k: model(k).fit(X_fit, y_fit).score(X_check, y_check))
    return model(best).fit(X, y)
