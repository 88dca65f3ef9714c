from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def train(X, y):
    # Pairs of words tell "not eating" from "not dizzy".
    words = make_column_transformer((CountVectorizer(ngram_range=(1, 2)), "message"))
    return make_pipeline(words, LogisticRegression(max_iter=500)).fit(X, y)
