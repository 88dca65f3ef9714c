kind: parts
title: Rates by group
topic: Fairness and shift
generator: shift.rates_by_group
