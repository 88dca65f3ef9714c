kind: click
title: Place a split by Gini impurity
topic: Decision trees
generator: trees.best_split_on_plot
parameters: {measure: gini}
