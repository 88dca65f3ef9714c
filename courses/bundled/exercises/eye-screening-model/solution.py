import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler


def mean_cost(actual, predicted):
    return np.mean(8 * ((actual == "yes") & (predicted == "no")) + ((actual == "no") & (predicted == "yes")))


def features(X):
    # A photograph through a cataract tells nothing, so only the clear ones get a slope.
    clear = X["cataract"] == "no"
    return X.assign(cataract=~clear, photo_score=X["photo_score"] * clear)


def train(X, y):
    prepare = FunctionTransformer(features)
    risk = make_pipeline(prepare, SimpleImputer(), StandardScaler(), LogisticRegression())
    # Referring costs 1 - p on average, and not referring 8p. They are equal at p = 1 / 9.
    model = FixedThresholdClassifier(risk, threshold=1 / 9, pos_label="yes")
    model.expected_score = mean_cost(y, cross_val_predict(model, X, y))
    return model.fit(X, y)
