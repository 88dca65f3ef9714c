kind: parts
title: Rates from a matrix
topic: The confusion matrix
points: 2
generator: matrices.from_matrix
parameters: {rates: [accuracy, specificity, precision, f1]}
