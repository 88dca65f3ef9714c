kind: choice
title: Would more data help?
topic: Tuning
points: 2
generator: tuning.more_data
