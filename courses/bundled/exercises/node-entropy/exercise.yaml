kind: number
title: Entropy of a node
topic: Decision trees
generator: trees.impurity
parameters: {measure: entropy}
