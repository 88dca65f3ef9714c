kind: model
title: Irises
prompt: Name the species.
data: {sklearn: iris}
criteria:
  - {metric: accuracy, at_least: 0.7, points: 5}
