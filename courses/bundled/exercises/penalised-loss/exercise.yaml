kind: parts
title: Ridge and lasso losses
topic: Regularisation
generator: penalties.penalised_loss
