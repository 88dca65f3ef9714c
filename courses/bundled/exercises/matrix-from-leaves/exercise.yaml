kind: parts
title: Fill in the matrix from a tree's leaves
topic: The confusion matrix
generator: matrices.from_leaves
