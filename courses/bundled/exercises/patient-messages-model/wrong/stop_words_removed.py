from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


def train(X, y):
    vectorizer = CountVectorizer(ngram_range=(1, 2), stop_words="english")
    return make_pipeline(make_column_transformer((vectorizer, "message")), MultinomialNB()).fit(X, y)
