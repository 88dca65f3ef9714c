kind: model
title: Screen for a rare disease
topic: The confusion matrix
prompt: |
  A liver clinic wants to know which patients to test further for iron overload. Three in a hundred of these
  simulated patients have it. The clinic can live with some false alarms, but it must find most of the ill.

  Write `train(X, y)` and return a fitted model. `y` is `"yes"` for iron overload, the positive class, and
  `"no"` otherwise. Run the starter first: its accuracy looks excellent, so read its confusion matrix.

  | Column | Meaning |
  |---|---|
  | `age` | Years |
  | `saturation` | How full the blood's iron-carrying protein is, in per cent |
  | `ferritin` | A marker of stored iron, in µg/L |
  | `alt` | A liver enzyme, in U/L |
  | `haemoglobin` | In g/L |
  | `bmi` | Body mass index, in kg/m² |
data:
  generator: evaluation_cohorts.iron_overload
  target: iron_overload
  positive: "yes"
  credit: Simulated patients of a liver clinic. No row describes a real person.
split: {train: 0.34, test: 0.33, holdout: 0.33}
criteria:
  - {metric: sensitivity, at_least: 0.68, baseline: 0.35, points: 7}
  - {metric: specificity, at_least: 0.75, points: 3}
