import numpy as np
from sklearn.decomposition import PCA

from exercises.generators import components
from tests.exercises.generators.harness import checks, numbers, table


@checks(components.variance_explained)
def test_variance_explained(shown):
    spreads = np.diag(np.sqrt([float(variance) for _, variance in table(shown.prompt)[1:]]))
    rows, wanted = np.vstack([spreads, -spreads]), numbers(shown.parts[1].prompt)[0] / 100
    return [PCA(2).fit(rows).explained_variance_ratio_.sum(), PCA(wanted).fit(rows).n_components_]
