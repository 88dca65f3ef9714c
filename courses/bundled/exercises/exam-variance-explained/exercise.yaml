kind: parts
title: Variance explained
topic: PCA and neural networks
points: 2
generator: components.variance_explained
