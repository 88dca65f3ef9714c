kind: choice
title: Follow the thresholds
topic: Decision trees
generator: trees.follow_tree
