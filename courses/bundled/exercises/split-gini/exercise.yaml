kind: number
title: Gini impurity of a split
topic: Decision trees
generator: trees.split_impurity
parameters: {measure: gini}
