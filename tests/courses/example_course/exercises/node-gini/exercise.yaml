kind: number
title: The impurity of a node
generator: trees.impurity
parameters: {measure: gini}
points: 2
