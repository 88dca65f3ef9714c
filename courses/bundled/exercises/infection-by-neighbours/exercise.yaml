kind: model
title: Serious infection or minor?
topic: Nearest neighbours
prompt: |
  An emergency department wants to know which infections are serious. Write `train(X, y)`, which returns a fitted
  k-nearest-neighbours model. The patients are simulated: the units are real, but the patterns are invented.

  | Column | Meaning |
  |---|---|
  | `temperature` | Body temperature, °C |
  | `pulse` | Heartbeats a minute |
  | `breaths` | Breaths a minute |
  | `white_cells` | White blood cells, 10⁹ per litre |
  | `platelets` | Platelets per microlitre |

  `y` is `serious` (the positive class) or `minor`.

  The starter is perfect on its training rows and poor on any others. It has two faults. Look at `X.describe()`
  to find the first. For the second, set some training rows aside and compare several values of $k$ on them.
  Put any scaling in a pipeline, so that the hidden rows are scaled too.
data:
  generator: diagnostic_cohorts.infection
  target: infection
  positive: serious
  credit: Simulated patients, for teaching only.
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: accuracy, at_least: 0.875, baseline: 0.67, points: 4}
  - {metric: sensitivity, at_least: 0.81, baseline: 0.5, points: 3}
  - {metric: generalization_gap, at_most: 0.05, points: 3}
