kind: number
title: Log loss by hand
topic: Loss and gradient descent
generator: descent.log_loss
