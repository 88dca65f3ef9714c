kind: parts
title: One step of k-means
topic: Without labels
generator: clustering.k_means_step
