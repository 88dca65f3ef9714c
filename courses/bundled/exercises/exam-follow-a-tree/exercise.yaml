kind: choice
title: Follow the thresholds
topic: Decision trees
points: 2
generator: trees.follow_tree
