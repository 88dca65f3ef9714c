kind: choice
title: Two measures disagree
topic: Regression
prompt: |
  On the same test patients, a model of the length of hospital stays has an MAE of 2 days and an RMSE of 7 days. What does
  that tell you?
options:
  - text: Most predictions are fairly close, and a few are very far out
    correct: true
  - text: The model predicts about five days too long on average
    mistake: size taken for direction
    feedback: Both measures throw the signs away, so neither says whether predictions run high or low.
  - text: The model has overfitted the rows that it was trained on
    mistake: two metrics taken for a gap
    feedback: Overfitting shows between training and test rows. These two figures come from the same rows.
  - text: Nothing, as the RMSE is in days squared and the MAE in days
    mistake: RMSE taken for MSE
    feedback: The square root brings the RMSE back to days.
solution: |
  The two are equal when all errors are the same size. Squaring gives large errors extra weight, so an RMSE far above the
  MAE means that a small share of the patients account for much of the error.
