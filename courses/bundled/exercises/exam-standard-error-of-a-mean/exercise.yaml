kind: number
title: How far off is a sample's mean?
topic: Probability
generator: probability.standard_error
points: 2
