from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


def train(X, y):
    """Return a fitted model that gives each message's route."""
    words = make_column_transformer((CountVectorizer(), "message"))
    model = make_pipeline(words, MultinomialNB()).fit(X, y)

    wrong = model.predict(X) != y
    for route, message in zip(y[wrong].head(10), X["message"][wrong].head(10), strict=True):
        print(f"Should go to the {route}: {message}")
    return model
