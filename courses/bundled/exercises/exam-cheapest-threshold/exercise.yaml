kind: parts
title: The cheapest threshold
topic: Calibration and costs
points: 2
generator: decisions.cheapest_threshold
