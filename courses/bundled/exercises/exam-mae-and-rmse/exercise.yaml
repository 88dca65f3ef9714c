kind: parts
title: Errors from a table
topic: Regression
generator: regression.errors
points: 2
