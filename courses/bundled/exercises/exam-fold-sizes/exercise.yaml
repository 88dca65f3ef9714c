kind: blanks
title: Folds and fits
topic: Generalization
points: 2
generator: validation.fold_sizes
