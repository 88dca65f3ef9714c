kind: parts
title: The cheapest threshold
topic: Calibration and costs
generator: decisions.cheapest_threshold
