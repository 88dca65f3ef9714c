kind: choices
title: Who sets this number?
topic: The classification workflow
prompt: A pipeline scales the features and then classifies. Tick each number that is a **hyperparameter**.
options:
  - {text: How many neighbours vote in a nearest-neighbours classifier, correct: true}
  - text: Which feature the first question of a decision tree asks about
    mistake: parameter for hyperparameter
    feedback: The tree finds its own questions in the training rows. You only limit how many it may ask.
  - text: How much weight a logistic regression gives to age
    mistake: parameter for hyperparameter
    feedback: Weights are worked out from the training rows, by `fit`.
  - text: What mean the scaler subtracts from the glucose column
    mistake: parameter for hyperparameter
    feedback: The scaler learns each mean from the training rows.
  - text: What share of the test rows the model gets right
    mistake: metric for hyperparameter
    feedback: That is a result, measured afterwards. Nobody sets it.
solution: >-
  You choose a hyperparameter before training, as with `n_neighbors`. Weights, means and the questions of a tree are parameters,
  which training fills in. Accuracy is a metric.
