kind: parts
title: Read an importance plot
topic: Boosting, and explaining a model
generator: boosting.read_importance
