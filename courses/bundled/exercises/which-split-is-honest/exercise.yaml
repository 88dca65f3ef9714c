kind: choice
title: Which split is honest?
topic: Fairness and shift
generator: shift.honest_split
