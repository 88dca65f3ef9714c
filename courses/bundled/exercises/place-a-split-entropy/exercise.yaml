kind: click
title: Place a split by entropy
topic: Decision trees
generator: trees.best_split_on_plot
parameters: {measure: entropy}
