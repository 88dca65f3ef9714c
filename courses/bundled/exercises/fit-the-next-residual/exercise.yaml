kind: parts
title: Fit the next residual
topic: Boosting, and explaining a model
generator: boosting.next_tree
