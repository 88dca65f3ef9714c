kind: model
title: Ten-year heart disease
topic: Competition
prompt: |
  Fourteen thousand simulated adults had a health check and were followed for ten years. Rank them by their risk of
  developing heart disease in that time. The leaderboard goes by **AUC**, with `yes` as the positive class.

  | Column | Holds |
  |---|---|
  | `age` | Years |
  | `sex` | `female` or `male` |
  | `smoking` | `never`, `former` or `current` |
  | `cigarettes` | Smoked a day, now |
  | `exercise` | Hours a week |
  | `bmi` | Body mass index, kg/m² |
  | `systolic`, `diastolic` | Blood pressure, mmHg |
  | `bp_treated` | 1 if taking medicine for blood pressure |
  | `pulse` | Beats a minute, at rest |
  | `cholesterol`, `hdl` | Total and HDL cholesterol, mmol/L |
  | `diabetes` | 1 if diagnosed |
  | `glucose` | Fasting blood glucose, mmol/L |
  | `egfr` | Kidney function, mL/min/1.73 m²; lower is worse |
  | `crp` | A marker of inflammation, mg/L |
  | `family_history` | 1 if a parent or sibling had heart disease early |
  | `heart_disease` | The target: `yes` or `no` |

  Several columns have gaps. Not every effect is a straight line, and some depend on another column.

  Enter in either of two ways:

  - **Code.** Write `train(X, y)`, and return a model with `predict` and `predict_proba`.
  - **Predictions.** Train wherever you like, and upload a file in the form of the sample, with a class and a
    probability for each row to predict.

  Either way the predicted classes must beat chance too, so do not call everyone `no`. The board uses 4,200 hidden
  rows and the final ranking 4,200 others. With that many, luck moves an AUC by about 0.01, so trust your
  cross-validation more than a small step up the board.
data:
  generator: follow_up_cohorts.heart_disease
  parameters: {rows: 14000}
  target: heart_disease
  positive: "yes"
  credit: Simulated health checks. No real person is in them, and their risks are not medical guidance.
split: {train: 0.4, test: 0.3, holdout: 0.3}
accepts: [code, predictions]
criteria:
  - {metric: auc, at_least: 0.83, points: 10}
