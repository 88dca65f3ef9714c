kind: choice
title: Follow the categories
topic: Decision trees
generator: trees.follow_categorical_tree
