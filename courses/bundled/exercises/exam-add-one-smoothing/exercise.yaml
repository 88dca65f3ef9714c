kind: grid
title: Smooth the likelihoods
topic: Naive Bayes
points: 2
generator: bayes.smoothing
