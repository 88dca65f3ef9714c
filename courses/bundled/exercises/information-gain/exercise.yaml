kind: number
title: Information gain
topic: Decision trees
generator: trees.information_gain
parameters: {measure: entropy}
