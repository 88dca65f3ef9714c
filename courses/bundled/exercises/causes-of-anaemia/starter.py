from collections import Counter, defaultdict


class LookUp:
    """Lets identical training rows vote. With none, it answers with the commonest class."""

    def fit(self, X, y):
        self.everyone = Counter(y)
        self.votes = defaultdict(Counter)
        for row, label in zip(X.to_numpy(), y, strict=True):
            self.votes[tuple(row)][label] += 1
        return self

    def predict(self, X):
        tallies = [self.votes.get(tuple(row), self.everyone) for row in X.to_numpy()]
        return [max(tally, key=tally.get) for tally in tallies]


def train(X, y):
    """Return a fitted model: anything with a predict method."""
    return LookUp().fit(X, y)
