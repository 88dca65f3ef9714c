kind: model
title: Many proteins, few patients
topic: Regularisation
prompt: |
  A laboratory has measured 100 proteins in the blood of some simulated patients with kidney disease. Predict each
  patient's `decline`: how much their kidneys' filtering rate falls in a year, in mL/min. You have only 150 patients to
  learn from, and most of the proteins have nothing to do with it.

  Write `train(X, y)`, and return a fitted model. The columns, `protein_1` to `protein_100`, are in very different units.

  The starter fits least squares, and prints its training and cross-validated R². Explain the difference to yourself,
  and then restrain it. Which penalty suits a problem where few of the features matter?
data:
  generator: study_cohorts.kidney_proteins
  target: decline
  task: regression
  credit: Simulated patients and proteins. No real patient is among them.
split: {train: 0.15, test: 0.4, holdout: 0.45}
criteria:
  - {metric: r2, at_least: 0.68, baseline: 0.5, points: 10}
