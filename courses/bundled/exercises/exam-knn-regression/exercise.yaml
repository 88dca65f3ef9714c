kind: number
title: Predict a blood pressure
topic: Nearest neighbours
points: 2
generator: neighbours.regression
