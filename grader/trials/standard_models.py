"""The standard models, as the programs that a student might write."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Model(NamedTuple):
    label: str
    module: str
    classifier: str
    regressor: str
    # For a student who is handed it as the starter.
    nudge: str = ""


def _trees(label: str, arguments: str, nudge: str = "") -> Model:
    calls = (f"DecisionTree{kind}({arguments}random_state=0)" for kind in ("Classifier", "Regressor"))
    return Model(label, "tree", next(calls), next(calls), nudge)


MODELS = {
    "guess": Model(
        "Constant guess", "dummy", "DummyClassifier()", "DummyRegressor()", "This ignores every feature."
    ),
    "stump": _trees("One-question tree", "max_depth=1, ", "This tree asks only one question."),
    "shallow": _trees("Shallow tree", "max_depth=2, ", "This tree asks only two questions of a row."),
    "deep": _trees("Unpruned tree", ""),
    "neighbours": Model(
        "Nearest neighbours", "neighbors", "KNeighborsClassifier(7)", "KNeighborsRegressor(7)"
    ),
    "linear": Model(
        "Linear model", "linear_model", 'LogisticRegression(class_weight="balanced", max_iter=300)', "Ridge()"
    ),
    "forest": Model(
        "Random forest",
        "ensemble",
        'RandomForestClassifier(60, min_samples_leaf=3, class_weight="balanced", random_state=0)',
        "RandomForestRegressor(60, min_samples_leaf=3, max_features=0.33, random_state=0)",
    ),
}
# The strongest first.
STARTERS = ("shallow", "stump", "guess")


class Cap(NamedTuple):
    """The first `rows` of shuffled rows, and more of any class that has fewer than `of_a_class` there."""

    rows: int
    of_a_class: int


def program(model: Model, types: Mapping[str, str], is_regression: bool, cap: Cap | None) -> str:
    """Return code for features of these types, with only the steps that they need."""
    call = model.regressor if is_regression else model.classifier
    categories, dates, texts = (
        [name for name in types if types[name] == kind] for kind in ("category", "date", "text")
    )
    imports = {
        model.module: [call.partition("(")[0]],
        "impute": ["SimpleImputer"],
        "pipeline": ["make_pipeline"],
        "preprocessing": ["StandardScaler"],
    }
    lists, tidying, encoders, steps = [], [], [], "numbers"
    if categories:
        imports["preprocessing"].append("OneHotEncoder")
        lists.append(_listed("CATEGORIES", categories))
        tidying.append('X[CATEGORIES] = X[CATEGORIES].astype(object).fillna("missing").astype(str)')
        encoders.append('(OneHotEncoder(handle_unknown="ignore", max_categories=30), CATEGORIES),')
    if texts:
        imports["feature_extraction.text"] = ["TfidfVectorizer"]
        lists.append(_listed("TEXTS", texts))
        tidying.append('X[TEXTS] = X[TEXTS].astype(object).fillna("missing").astype(str)')
        encoders.append(
            r'*[(TfidfVectorizer(token_pattern=r"\w+|\S", max_features=1000), name) for name in TEXTS],'
        )
    if dates:
        lists.append(_listed("DATES", dates))
        tidying += [
            "for name in DATES:",
            '    moments = pd.to_datetime(X[name], format="ISO8601", utc=True, errors="coerce")',
            '    X[name] = (moments - pd.Timestamp("2000-01-01", tz="UTC")).dt.total_seconds()',
        ]

    body = []
    if cap:
        keep = f"(y.index < {cap.rows})"
        keep += f" | (y.groupby(y).cumcount() < {cap.of_a_class})" * bool(cap.of_a_class)
        body += ["# A sample keeps this quick. The rows come shuffled.", f"keep = {keep}"]
        body += ["X, y = X[keep], y[keep]"]
    body.append('numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())')
    if encoders:
        imports["compose"] = ["make_column_transformer"]
        body += ["columns = make_column_transformer(", *_indented([*encoders, "remainder=numbers,"]), ")"]
        steps = "columns"
    if tidying:
        imports["preprocessing"].append("FunctionTransformer")
        steps = f"FunctionTransformer(tidy), {steps}"
    body += [f"# {model.nudge} Can you do better?"] * bool(model.nudge)
    body += [f"model = {call}", f"return make_pipeline({steps}, model).fit(X, y)"]

    lines = ["import pandas as pd"] * bool(dates)
    lines += [f"from sklearn.{name} import {', '.join(sorted(imports[name]))}" for name in sorted(imports)]
    if tidying:
        lines += ["", *lists, "", "", "def tidy(X):", *_indented(["X = X.copy()", *tidying, "return X"])]
    return "\n".join([*lines, "", "", "def train(X, y):", *_indented(body), ""])


_SAMPLING = "    X, y = X[keep], y[keep]\n"
_SCORERS = {
    "auc": '"roc_auc_ovr"',
    "mae": '"neg_mean_absolute_error"',
    "rmse": '"neg_root_mean_squared_error"',
}


def with_estimate(source: str, metric: str, classes: Sequence[str], time: str | None) -> str:
    """Return a standard program that also states the score that it expects. The positive class is first."""
    imports, body = ["from sklearn.model_selection import cross_val_score"], []
    scoring = _SCORERS.get(metric, f'"{metric}"')
    if metric in ("sensitivity", "specificity", "f1"):
        function = "f1_score" if metric == "f1" else "recall_score"
        imports.insert(0, f"from sklearn.metrics import {function}, make_scorer")
        scoring = f'make_scorer({function}, average="macro")'
        if len(classes) == 2:
            label = json.dumps(classes[metric == "specificity"], ensure_ascii=False)
            body.append(f"label = next(each for each in y.unique() if str(each) == {label})")
            scoring = f"make_scorer({function}, pos_label=label)"
    if _SAMPLING in source:
        # The rows that the sample leaves out are many, and have the classes' true shares.
        source = source.replace(_SAMPLING, f"    unused = X[~keep], y[~keep]\n{_SAMPLING}")
        imports[-1] = "from sklearn.metrics import get_scorer"
        estimate = f"get_scorer({scoring})(pipeline, *unused)"
    elif time:
        imports[-1] = "from sklearn.model_selection import TimeSeriesSplit, cross_val_score"
        body.append(f"order = X[{json.dumps(time, ensure_ascii=False)}].sort_values().index")
        body.append("X, y, folds = X.loc[order], y.loc[order], TimeSeriesSplit(3)")
        estimate = f"cross_val_score(pipeline, X, y, cv=folds, scoring={scoring}).mean()"
    else:
        estimate = f"cross_val_score(pipeline, X, y, scoring={scoring}).mean()"
    start, _, fitted = source.rpartition("    return ")
    lines = [f"pipeline = {fitted.strip()}", *body]
    lines += [f"pipeline.expected_score = {'-' * ('neg_' in scoring)}{estimate}", "return pipeline"]
    return "\n".join([*imports, start + "\n".join(_indented(lines)), ""])


def _listed(name: str, columns: Sequence[str]) -> str:
    quoted = [json.dumps(column, ensure_ascii=False) for column in columns]
    if len(line := f"{name} = [{', '.join(quoted)}]") <= 100:
        return line
    return "\n".join([f"{name} = [", *(f"    {column}," for column in quoted), "]"])


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]
