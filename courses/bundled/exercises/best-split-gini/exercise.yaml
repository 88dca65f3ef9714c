kind: choice
title: Choose a split by Gini impurity
topic: Decision trees
generator: trees.best_split
parameters: {measure: gini}
