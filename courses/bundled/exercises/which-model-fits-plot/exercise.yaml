kind: choice
title: Which classifier fits this plot?
topic: Forests, and choosing a model
generator: classifiers.which_fits
