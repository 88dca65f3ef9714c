kind: model
title: Tumours
prompt: Find the malignant tumours.
data: {sklearn: breast_cancer, positive: malignant}
split: {train: 0.5, test: 0.25, holdout: 0.25}
limits: {cpu_seconds: 5}
criteria:
  - {metric: accuracy, at_least: 0.9, points: 4}
  - {metric: sensitivity, at_least: 0.75, points: 3}
  - {metric: generalization_gap, at_most: 0.1, points: 3}
