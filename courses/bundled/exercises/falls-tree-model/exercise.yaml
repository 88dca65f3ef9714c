kind: model
title: Mend a tree that looks perfect
topic: Generalization
prompt: |
  A colleague's tree predicts which older patients will fall within a year. It is right about every one of its
  training patients, yet it disappoints in the clinic. Mend it. The patients are simulated.

  Write `train(X, y)` and return a fitted model. `y` is `"yes"` for a fall and `"no"` otherwise. You need good
  accuracy on the hidden rows, and a small gap between that and your accuracy on the training rows. Make your
  choices by cross-validation inside `train`, which **Run** lets you do as often as you like.

  | Column | Meaning |
  |---|---|
  | `age` | Years |
  | `walk_seconds` | Time to stand up, walk three metres, come back and sit down |
  | `grip` | Grip strength, in kg |
  | `medicines` | Number of regular medicines |
  | `systolic` | Blood pressure, in mmHg |
  | `bmi` | Body mass index, in kg/m² |
  | `vitamin_d` | In nmol/L |
data:
  generator: evaluation_cohorts.falls
  target: fell
  positive: "yes"
  credit: Simulated older patients. No row describes a real person.
split: {train: 0.34, test: 0.33, holdout: 0.33}
criteria:
  - {metric: accuracy, at_least: 0.8, baseline: 0.72, points: 5}
  - {metric: generalization_gap, at_most: 0.06, points: 5}
