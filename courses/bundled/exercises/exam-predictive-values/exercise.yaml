kind: parts
title: Predictive values
topic: Calibration and costs
points: 2
generator: decisions.predictive_values
