kind: parts
title: One forward pass
topic: PCA and neural networks
points: 2
generator: networks.forward_pass
