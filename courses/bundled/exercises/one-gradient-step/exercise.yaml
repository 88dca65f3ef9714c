kind: parts
title: One step of gradient descent
topic: Loss and gradient descent
generator: descent.step
