kind: parts
title: From an odds ratio to a risk
topic: Calibration and costs
generator: decisions.odds_ratio
