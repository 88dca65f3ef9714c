kind: parts
title: Choose by cross-validation
topic: Generalization
points: 2
generator: validation.fold_means
