kind: parts
title: One forward pass
topic: PCA and neural networks
generator: networks.forward_pass
