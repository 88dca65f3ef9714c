kind: model
title: For everyone, and at other hospitals
topic: Fairness and shift
prompt: |
  Predict which simulated patients are `ill`, `"yes"` or `"no"`, from a scan. Your training rows come from some hospitals,
  and **all the hidden rows come from others**. You are marked there, on the balanced accuracy (the mean of sensitivity and
  specificity), and on the sensitivity for whichever sex you serve worse.

  | Column | Holds |
  |---|---|
  | `marker_a` to `marker_d` | Four measurements of the patient, read from the scan |
  | `brightness`, `scan_seconds` | How bright the picture is, and how long the machine took |
  | `sex` | `female` or `male` |

  Write `train(X, y)`, and return a fitted model. The starter's cross-validated score looks good. Plot `brightness` against
  `scan_seconds`, and think about what they really tell it. Then work out its sensitivity for each sex.
data:
  generator: study_cohorts.hospitals
  target: ill
  credit: Simulated patients, hospitals and scans.
split: {train: 0.34, test: 0.33, holdout: 0.33, group: hospital}
criteria:
  - {metric: balanced_accuracy, unseen: hospital, at_least: 0.84, baseline: 0.8, points: 5}
  - {metric: sensitivity, worst: sex, at_least: 0.77, baseline: 0.6, points: 5}
