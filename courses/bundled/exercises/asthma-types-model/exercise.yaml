kind: model
title: Find the types of asthma
topic: Without labels
prompt: |
  These simulated patients really do fall into a few distinct types, far more cleanly than real ones would. You are told
  neither their types nor how many there are. The columns are `onset_age` (years), `bmi`, `lung_litres`, `eosinophils`
  (a white cell, per µL) and `nitric_oxide` (in the breath, parts per billion).

  Write `train(X)`, with no `y`, and return a fitted model whose `predict` gives each patient a cluster. Its numbers can be
  any that you like. You are marked by the **adjusted Rand index**, which asks of every pair of hidden patients whether you
  and the truth agree on putting them together. It is 1 for a perfect match and about 0 for chance.

  The starter prints the inertia for several values of $k$. Look at the columns' sizes before you look for an elbow.
data:
  generator: study_cohorts.asthma_types
  target: type
  task: clustering
  credit: Simulated patients. The types are invented.
split: {train: 0.4, test: 0.3, holdout: 0.3}
criteria:
  - {metric: ari, at_least: 0.9, baseline: 0.45, points: 10}
