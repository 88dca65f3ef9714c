kind: parts
title: From counts to a posterior
topic: Naive Bayes
generator: bayes.posterior
