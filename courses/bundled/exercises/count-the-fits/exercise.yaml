kind: parts
title: Count the fits
topic: Tuning
generator: tuning.count_fits
