kind: choice
title: Which learning rate drew this curve?
topic: Loss and gradient descent
generator: descent.which_rate
