kind: parts
title: Variance explained
topic: PCA and neural networks
generator: components.variance_explained
