kind: number
title: AUC by counting pairs
topic: Thresholds and ROC
generator: roc.auc_by_pairs
