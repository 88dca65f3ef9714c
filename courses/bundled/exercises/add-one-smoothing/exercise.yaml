kind: grid
title: Smooth the likelihoods
topic: Naive Bayes
generator: bayes.smoothing
