kind: choice
title: Would more data help?
topic: Tuning
generator: tuning.more_data
