from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# A start. The other columns are there to be used.
NUMBERS = ["age", "systolic", "cholesterol", "cigarettes", "diabetes"]


def train(X, y):
    """Return a fitted model with predict and predict_proba."""
    prepare = make_column_transformer((make_pipeline(SimpleImputer(), StandardScaler()), NUMBERS))
    return make_pipeline(prepare, LogisticRegression(class_weight="balanced")).fit(X, y)
