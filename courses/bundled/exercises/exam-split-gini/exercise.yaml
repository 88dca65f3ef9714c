kind: number
title: Gini impurity of a split
topic: Decision trees
points: 2
generator: trees.split_impurity
parameters: {measure: gini}
