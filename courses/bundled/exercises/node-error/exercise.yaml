kind: number
title: Classification error of a node
topic: Decision trees
generator: trees.impurity
parameters: {measure: error, classes: 3}
