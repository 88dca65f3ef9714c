kind: choice
title: Which model drew this boundary?
topic: Forests, and choosing a model
generator: classifiers.which_drew
