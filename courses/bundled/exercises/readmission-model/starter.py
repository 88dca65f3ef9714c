from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

NUMBERS = ["age", "earlier_stays", "haemoglobin", "albumin"]


def train(X, y):
    """Return a fitted model that takes rows as raw as those of X."""
    numbers = make_pipeline(SimpleImputer(strategy="mean"), StandardScaler())
    # Any column that is not named here is dropped.
    prepare = make_column_transformer((numbers, NUMBERS))
    model = make_pipeline(prepare, LogisticRegression()).fit(X, y)
    model.expected_score = roc_auc_score(y, model.predict_proba(X)[:, 1])
    return model
