kind: choice
title: Which classifier fits this table?
topic: Forests, and choosing a model
points: 2
generator: categorical.which_fits
