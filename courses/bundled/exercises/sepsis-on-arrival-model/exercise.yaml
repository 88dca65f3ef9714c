kind: model
title: Too good to be true
topic: Generalization
prompt: |
  An emergency department wants to predict, **as a patient with an infection arrives**, whether they will
  develop sepsis. The starter scores nearly 100% in cross-validation. On the ward it is useless. Find out why, and
  build a model that works there. The patients are simulated.

  Your training rows were copied from the records of finished stays. The hidden rows have the same columns,
  as they stood when each patient arrived.

  Write `train(X, y)` and return a fitted model. `y` is `"yes"` for sepsis, the positive class, and `"no"`
  otherwise. Your model's `predict` is given every column below, whichever of them you use.

  | Column | Meaning |
  |---|---|
  | `age` | Years |
  | `temperature` | First reading, in °C |
  | `pulse`, `breaths` | First readings, each a minute |
  | `antibiotic_doses` | Doses on the drug chart |
  | `systolic` | First blood pressure, in mmHg |
  | `lactate` | First blood sample, in mmol/L |
  | `white_cells` | First blood sample, in billions a litre |
data:
  generator: evaluation_cohorts.sepsis
  target: sepsis
  positive: "yes"
  credit: Simulated emergency patients. No row describes a real person.
split: {column: part}
criteria:
  - {metric: accuracy, at_least: 0.78, points: 5}
  - {metric: sensitivity, at_least: 0.62, points: 5}
