kind: parts
title: Compare three ROC curves
topic: Thresholds and ROC
generator: roc.compare_curves
