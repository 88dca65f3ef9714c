from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def train(X, y):
    words = make_column_transformer((TfidfVectorizer(), "message"))
    return make_pipeline(words, LogisticRegression()).fit(X, y)
