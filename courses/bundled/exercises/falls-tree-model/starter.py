from sklearn.tree import DecisionTreeClassifier


def train(X, y):
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    print(f"Depth {model.get_depth()}, {model.get_n_leaves()} leaves, accuracy {model.score(X, y):.3f}")
    return model
