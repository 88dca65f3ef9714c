kind: choice
title: Below zero
topic: Regression
prompt: A regression tree has an R² of 1.00 on its training rows and −0.30 on its test rows. What does the −0.30 mean?
options:
  - text: Predicting the test rows' mean for everyone would do better
    correct: true
  - text: The predictions go down when the actual values go up
    mistake: R² taken for a correlation
    feedback: That describes a negative correlation. Predictions can rise with the truth and still have an R² below zero.
  - text: The predictions are 30% too low for the average test patient
    mistake: R² taken for a percentage error
    feedback: R² is built from squared errors, which have no direction.
  - text: The code has a fault, because a square cannot be negative
    mistake: R² taken for a square
    feedback: The name misleads. R² is 1 less a ratio, and that ratio can be above 1.
solution: |
  The tree's squared error is 1.3 times that of predicting the test rows' mean, and $1 - 1.3 = -0.3$. It has memorised the
  noise in its training rows.
