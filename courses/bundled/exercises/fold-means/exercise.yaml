kind: parts
title: Choose by cross-validation
topic: Generalization
generator: validation.fold_means
