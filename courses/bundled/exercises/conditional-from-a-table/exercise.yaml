kind: number
title: One event given another
topic: Probability
generator: probability.from_table
parameters: {asked: conditional}
