kind: choice
title: Which classifier fits this plot?
topic: Forests, and choosing a model
points: 2
generator: classifiers.which_fits
