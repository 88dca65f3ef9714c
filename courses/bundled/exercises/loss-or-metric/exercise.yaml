kind: choice
title: Why not descend on accuracy?
topic: Loss and gradient descent
prompt: You care about a logistic regression's accuracy. Why is it trained on log loss instead?
options:
  - {text: "A tiny change to a weight usually leaves accuracy the same, so it gives no slope", correct: true}
  - text: The weights with the lowest log loss are also those with the highest accuracy
    mistake: loss taken for the metric
    feedback: They tend to be close, but a model can gain accuracy while one confident mistake raises its log loss.
  - text: Log loss is usually measured on the test rows, so it guards against overfitting
    mistake: loss taken to use test rows
    feedback: Training sees the training rows alone, whichever loss it uses.
  - text: Descent can only make a number smaller, and accuracy needs to be made larger
    mistake: direction taken for the obstacle
    feedback: The share of mistakes needs to be made smaller, and has just the same problem.
solution: >-
  Accuracy changes only when a patient crosses the boundary, so its gradient is zero almost everywhere. Log loss
  changes with every probability, and so always shows a way down.
