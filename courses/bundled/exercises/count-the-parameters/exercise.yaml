kind: number
title: Count a network's parameters
topic: PCA and neural networks
generator: networks.count_parameters
