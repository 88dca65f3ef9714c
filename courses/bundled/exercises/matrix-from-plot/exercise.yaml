kind: parts
title: Fill in the matrix from a plot
topic: The confusion matrix
generator: matrices.from_plot
