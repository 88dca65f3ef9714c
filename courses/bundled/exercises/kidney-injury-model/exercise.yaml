kind: model
title: Many weak clues to kidney injury
topic: Forests, and choosing a model
prompt: |
  Which patients will develop kidney injury after major surgery? No single measurement says much, but many
  say a little. The patients are simulated, and far more of them are ill than on a real ward.

  Write `train(X, y)` and return a fitted model. `y` is `"yes"` for kidney injury and `"no"` otherwise. The
  starter fits one tree and scores it on rows that it has not seen. See how far you can get by changing its
  depth, then compare a forest.

  | Column | Before the operation |
  |---|---|
  | `age` | Years |
  | `creatinine`, `urea` | Waste products that the kidneys clear, in µmol/L and mmol/L |
  | `potassium`, `bicarbonate`, `sodium` | Salts in the blood, in mmol/L |
  | `albumin`, `haemoglobin` | Blood proteins, in g/L |
  | `crp` | A marker of inflammation, in mg/L |
  | `platelets` | Billions a litre |
  | `systolic`, `pulse` | Blood pressure in mmHg, and beats a minute |
data:
  generator: evaluation_cohorts.kidney_injury
  target: kidney_injury
  positive: "yes"
  credit: Simulated surgical patients. No row describes a real person.
split: {train: 0.24, test: 0.38, holdout: 0.38}
criteria:
  - {metric: accuracy, at_least: 0.85, baseline: 0.78, points: 10}
