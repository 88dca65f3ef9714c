kind: parts
title: From weights to a probability
topic: Linear boundaries
points: 2
generator: boundaries.probability
