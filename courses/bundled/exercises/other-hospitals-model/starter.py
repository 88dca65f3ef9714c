from sklearn.compose import make_column_transformer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def train(X, y):
    numbers = ["marker_a", "marker_b", "marker_c", "marker_d", "brightness", "scan_seconds"]
    columns = make_column_transformer((StandardScaler(), numbers))
    model = make_pipeline(columns, KNeighborsClassifier(15))
    print("Cross-validated:", cross_val_score(model, X, y, scoring="balanced_accuracy").mean().round(2))
    return model.fit(X, y)
