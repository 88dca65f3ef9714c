from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, SplineTransformer, StandardScaler

CURVED = ["age", "cigarettes", "exercise", "bmi", "systolic", "diastolic", "glucose", "egfr", "crp"]
STRAIGHT = ["bp_treated", "diabetes", "family_history", "hdl", "ratio", "family_by_age", "diabetic_woman"]


def add_features(X):
    return X.assign(
        ratio=X["cholesterol"] / X["hdl"],
        family_by_age=X["family_history"] * (X["age"] - 55),
        diabetic_woman=X["diabetes"] * (X["sex"] == "female"),
    )


def train(X, y):
    # Splines give each column a few smooth pieces, so that its effect can bend.
    curves = SplineTransformer(n_knots=4, degree=2, knots="uniform")
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), curves), CURVED),
        (make_pipeline(SimpleImputer(), StandardScaler()), STRAIGHT),
        (OneHotEncoder(handle_unknown="ignore"), ["sex", "smoking"]),
    )
    model = LogisticRegression(solver="newton-cholesky")
    return make_pipeline(FunctionTransformer(add_features), prepare, model).fit(X, y)
