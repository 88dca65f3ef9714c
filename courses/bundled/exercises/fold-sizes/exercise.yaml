kind: blanks
title: Folds and fits
topic: Generalization
generator: validation.fold_sizes
