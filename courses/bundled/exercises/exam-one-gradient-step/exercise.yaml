kind: parts
title: One step of gradient descent
topic: Loss and gradient descent
points: 2
generator: descent.step
