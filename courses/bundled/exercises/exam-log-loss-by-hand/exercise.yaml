kind: number
title: Log loss by hand
topic: Loss and gradient descent
points: 2
generator: descent.log_loss
