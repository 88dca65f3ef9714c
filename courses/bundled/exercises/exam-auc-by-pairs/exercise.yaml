kind: number
title: AUC by counting pairs
topic: Thresholds and ROC
points: 2
generator: roc.auc_by_pairs
