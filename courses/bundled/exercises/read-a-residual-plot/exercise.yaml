kind: blanks
title: Read the residuals
topic: Regression
prompt: |
  A linear regression predicts recovery time. Its training residuals (actual less predicted) are mostly positive for the
  youngest and the oldest patients, and mostly negative for those in between.
text: |
  For the oldest patients, the model's predictions are [[direction]]. The model is [[fault]], and the most promising
  remedy is to [[remedy]].
blanks:
  direction:
    kind: choice
    options:
      - {text: too low, correct: true}
      - text: too high
        mistake: residual reversed
        feedback: The residual starts from the actual value and takes the prediction away.
  fault:
    kind: choice
    options:
      - {text: underfitting, correct: true}
      - text: overfitting
        mistake: overfitting for underfitting
        feedback: A model that overfits follows its training rows too closely. Does this one?
  remedy:
    kind: choice
    options:
      - {text: add age squared, correct: true}
      - text: standardise age
        mistake: scaling to bend a line
        feedback: Rescaling changes the weight, and leaves the predictions exactly as they were.
      - text: collect more rows
        mistake: more rows for underfitting
        feedback: More rows would pin down the same straight line more precisely.
solution: |
  A positive residual means that the actual value was above the prediction. The U is a pattern that a straight line cannot
  draw, which is underfitting. With age squared as a feature, the model can bend.
