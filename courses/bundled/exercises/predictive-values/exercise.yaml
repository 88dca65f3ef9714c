kind: parts
title: Predictive values
topic: Calibration and costs
generator: decisions.predictive_values
