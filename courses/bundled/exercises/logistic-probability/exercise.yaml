kind: parts
title: From weights to a probability
topic: Linear boundaries
generator: boundaries.probability
