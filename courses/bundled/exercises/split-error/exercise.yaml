kind: number
title: Classification error of a split
topic: Decision trees
generator: trees.split_impurity
parameters: {measure: error, branches: 3}
