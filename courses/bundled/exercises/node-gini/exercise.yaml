kind: number
title: Gini impurity of a node
topic: Decision trees
generator: trees.impurity
parameters: {measure: gini}
