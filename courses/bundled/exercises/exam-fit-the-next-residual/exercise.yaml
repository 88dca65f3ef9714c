kind: parts
title: Fit the next residual
topic: Boosting, and explaining a model
points: 2
generator: boosting.next_tree
