kind: parts
title: Count the fits
topic: Tuning
points: 2
generator: tuning.count_fits
