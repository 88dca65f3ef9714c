from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    prepare = make_column_transformer((OneHotEncoder(), ["sex", "smoking"]), remainder="passthrough")
    return make_pipeline(prepare, DecisionTreeClassifier(random_state=0)).fit(X, y)
