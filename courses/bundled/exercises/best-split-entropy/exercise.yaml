kind: choice
title: Choose a split by entropy
topic: Decision trees
generator: trees.best_split
parameters: {measure: entropy}
