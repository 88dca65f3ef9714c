kind: parts
title: Read an importance plot
topic: Boosting, and explaining a model
points: 2
generator: boosting.read_importance
