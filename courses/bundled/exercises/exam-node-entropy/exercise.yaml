kind: number
title: Entropy of a node
topic: Decision trees
points: 2
generator: trees.impurity
parameters: {measure: entropy}
