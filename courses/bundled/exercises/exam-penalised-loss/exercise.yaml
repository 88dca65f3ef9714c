kind: parts
title: Ridge and lasso losses
topic: Regularisation
points: 2
generator: penalties.penalised_loss
