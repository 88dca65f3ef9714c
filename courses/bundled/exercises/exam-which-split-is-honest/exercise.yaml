kind: choice
title: Which split is honest?
topic: Fairness and shift
points: 2
generator: shift.honest_split
