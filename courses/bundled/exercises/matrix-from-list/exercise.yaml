kind: parts
title: Fill in the matrix from a list
topic: The confusion matrix
generator: matrices.from_list
