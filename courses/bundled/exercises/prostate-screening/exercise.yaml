kind: model
title: Prostate screening from a blood test
topic: Linear boundaries
prompt: |
  Write `train(X, y)`, which returns a fitted model that picks out the men whose prostate biopsy will find cancer.
  Use logistic regression or a support vector machine. The features are age, prostate-specific antigen (PSA) and
  part of a complete blood count (CBC).

  | Column | Meaning |
  |---|---|
  | `age` | Years |
  | `psa` | PSA, ng/mL |
  | `haemoglobin` | g/dL |
  | `red_cells` | Red blood cells, 10¹² per litre |
  | `neutrophils`, `lymphocytes` | Two kinds of white blood cell, 10⁹ per litre |
  | `platelets` | Platelets per microlitre |

  `y` is `cancer` (the positive class) or `clear`. You are marked on **sensitivity**, the share of the cancers that
  you find, and on **specificity**, the share of the clear men whom you call clear.

  The starter's accuracy looks respectable. Run it, and see how many cancers it finds. Then look at
  `X.describe()` and `y.value_counts()`: each shows something to mend.

  The men are simulated, and their blood says far more than real blood does. A blood count is not a test for
  prostate cancer.
data:
  generator: diagnostic_cohorts.prostate
  target: biopsy
  positive: cancer
  credit: Simulated patients, for teaching only.
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: sensitivity, at_least: 0.78, baseline: 0.4, points: 6}
  - {metric: specificity, at_least: 0.83, points: 4}
