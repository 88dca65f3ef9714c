kind: parts
title: The usual range of a count
topic: Probability
generator: probability.normal_approximation
