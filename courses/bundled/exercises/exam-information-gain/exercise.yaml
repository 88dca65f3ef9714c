kind: number
title: Information gain
topic: Decision trees
points: 2
generator: trees.information_gain
parameters: {measure: entropy}
