kind: parts
title: Fill in the matrix from a plot
topic: The confusion matrix
points: 2
generator: matrices.from_plot
