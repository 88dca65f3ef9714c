kind: model
title: Tune a model of who responds
topic: Tuning
prompt: |
  A drug works only when several of a patient's measurements lie in the right ranges together. Predict which of these
  simulated patients `responds`, `"yes"` or `"no"`, from four numbers: `dose` (mg), `weight` (kg), `clearance` (how fast
  the kidneys remove it, mL/min) and `albumin` (g/L).

  Write `train(X, y)`, and return a fitted model. The starter is a support vector machine with the default `C` and `gamma`.
  Search for better ones, and return the search itself. You have 30 seconds of computing, so
  count your fits before you run them.
data:
  generator: study_cohorts.drug_response
  target: responds
  credit: Simulated patients and an imaginary drug.
split: {train: 0.2, test: 0.4, holdout: 0.4}
criteria:
  - {metric: accuracy, at_least: 0.8, baseline: 0.73, points: 10}
