kind: parts
title: From counts to a posterior
topic: Naive Bayes
points: 2
generator: bayes.posterior
