kind: number
title: Two events from a table
topic: Probability
generator: probability.from_table
parameters: {asked: joint}
