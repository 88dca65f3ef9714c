kind: parts
title: Rates from a matrix
topic: The confusion matrix
generator: matrices.from_matrix
parameters: {rates: [accuracy, specificity, precision, f1]}
