kind: number
title: The same as last week
topic: Fairness and shift
generator: shift.naive_forecast
