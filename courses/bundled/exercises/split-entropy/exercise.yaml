kind: number
title: Entropy of a split
topic: Decision trees
generator: trees.split_impurity
parameters: {measure: entropy}
