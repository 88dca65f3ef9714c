kind: parts
title: Rates by group
topic: Fairness and shift
points: 2
generator: shift.rates_by_group
