# The right threshold, but one slope for every photograph, clear or not.
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler


def train(X, y):
    numbers = FunctionTransformer(lambda rows: rows.drop(columns="cataract"))
    risk = make_pipeline(numbers, SimpleImputer(), StandardScaler(), LogisticRegression())
    return FixedThresholdClassifier(risk, threshold=1 / 9, pos_label="yes").fit(X, y)
