kind: number
title: Exactly so many patients
topic: Probability
generator: probability.binomial
