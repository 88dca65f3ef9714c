kind: number
title: Gain in Gini impurity
topic: Decision trees
generator: trees.information_gain
parameters: {measure: gini, branches: 3}
