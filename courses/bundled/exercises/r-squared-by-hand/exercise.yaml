kind: number
title: R² by hand
topic: Regression
generator: regression.r_squared
