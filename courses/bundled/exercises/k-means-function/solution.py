import numpy as np


def k_means(points, centres, steps):
    points, centres = np.array(points, float), np.array(centres, float)
    for _ in range(steps):
        # argmin takes the first of equal distances.
        nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        for cluster in set(nearest):
            centres[cluster] = points[nearest == cluster].mean(axis=0)
    return centres.tolist()
