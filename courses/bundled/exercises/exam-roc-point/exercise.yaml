kind: click
title: Place a point on the ROC curve
topic: Thresholds and ROC
points: 2
generator: roc.point
