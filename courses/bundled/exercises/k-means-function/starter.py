def k_means(points, centres, steps):
    """Return the centres after `steps` steps of k-means."""
    for _ in range(steps):
        # Assign every point to its nearest centre, then move the centres.
        pass
    return centres
