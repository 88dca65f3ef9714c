kind: choice
title: Which classifier fits this table?
topic: Forests, and choosing a model
generator: categorical.which_fits
