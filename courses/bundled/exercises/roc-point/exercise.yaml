kind: click
title: Place a point on the ROC curve
topic: Thresholds and ROC
generator: roc.point
