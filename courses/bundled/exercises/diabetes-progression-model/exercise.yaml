kind: model
title: Diabetes, one year on
topic: Regression
prompt: |
  Write `train(X, y)`, and return a model whose `predict` gives each patient's `progression`: a score of how far
  their diabetes has advanced a year after these measurements. Higher is worse, and 150 is typical. The patients
  and the score are simulated, and are not the real diabetes data of the lesson.

  | Column | Holds |
  |---|---|
  | `age` | Years |
  | `years_diagnosed` | Years since diagnosis |
  | `bmi` | Body mass index, kg/m² |
  | `hba1c` | Average blood sugar over recent months, mmol/mol |
  | `systolic` | Blood pressure, mmHg |
  | `hdl` | HDL cholesterol, mmol/L |

  The starter fits a linear regression and plots its residuals against one column. Run it, try the other columns,
  and let what you see suggest a better model.
data:
  generator: follow_up_cohorts.diabetes_progression
  target: progression
  task: regression
  credit: Simulated people with diabetes. No real patient is among them.
split: {train: 0.4, test: 0.3, holdout: 0.3}
criteria:
  - {metric: r2, at_least: 0.68, baseline: 0.4, points: 5}
  - {metric: mae, at_most: 19.5, baseline: 25.5, points: 5}
