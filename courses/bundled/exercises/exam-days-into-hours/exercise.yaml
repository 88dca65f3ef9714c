kind: choices
title: Days into hours
topic: Regression
points: 2
prompt: |
  A model predicts the length of hospital stays in days. You convert both the actual values and the predictions to hours.
  Which of these become exactly 24 times as large?
options:
  - {text: The mean absolute error, correct: true}
  - {text: The root mean squared error, correct: true}
  - text: The mean squared error
    mistake: MSE taken to be in the target's unit
    feedback: Each error grows 24 times before it is squared.
  - text: R²
    mistake: R² taken to have a unit
    feedback: R² compares the model's errors with a baseline's, and both are converted.
solution: |
  The MAE and RMSE are in the target's unit, so they grow 24 times. The mean squared error grows $24^2$ times. R² is built
  from a ratio of two squared errors, and does not change.
