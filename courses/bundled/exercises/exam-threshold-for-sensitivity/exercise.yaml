kind: parts
title: Pick a threshold for a sensitivity
topic: Thresholds and ROC
points: 2
generator: roc.threshold_for_sensitivity
