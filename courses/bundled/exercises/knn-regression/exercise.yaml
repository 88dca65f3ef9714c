kind: number
title: Predict a blood pressure
topic: Nearest neighbours
generator: neighbours.regression
