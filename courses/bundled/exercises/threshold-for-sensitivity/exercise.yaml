kind: parts
title: Pick a threshold for a sensitivity
topic: Thresholds and ROC
generator: roc.threshold_for_sensitivity
