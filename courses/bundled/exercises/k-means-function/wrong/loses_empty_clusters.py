import math

import numpy as np


def k_means(points, centres, steps):
    for _ in range(steps):
        clusters = {}
        for point in points:
            distances = [math.dist(point, centre) for centre in centres]
            clusters.setdefault(distances.index(min(distances)), []).append(point)
        centres = [np.mean(clusters[index], axis=0) for index in sorted(clusters)]
    return centres
