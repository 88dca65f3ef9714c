kind: parts
title: Fill in the matrix from a tree's leaves
topic: The confusion matrix
points: 2
generator: matrices.from_leaves
