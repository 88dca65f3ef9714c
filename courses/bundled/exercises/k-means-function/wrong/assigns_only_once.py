import numpy as np


def k_means(points, centres, steps):
    points, centres = np.array(points, float), np.array(centres, float)
    nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    for _ in range(steps):
        for cluster in set(nearest):
            centres[cluster] = points[nearest == cluster].mean(axis=0)
    return centres
