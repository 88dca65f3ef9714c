kind: number
title: One event from a table
topic: Probability
generator: probability.from_table
parameters: {asked: marginal}
