from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def train(X):
    for k in range(1, 8):
        print(k, round(KMeans(k, n_init=3).fit(X).inertia_))
    return KMeans(2, n_init=10).fit(X)
