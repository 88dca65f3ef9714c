from sklearn.tree import DecisionTreeRegressor


def train(X, y):
    return DecisionTreeRegressor(random_state=0).fit(X, y)
