kind: ordering
title: From a table to a score
topic: The classification workflow
prompt: Put these steps in the order that gives an honest estimate of how a classifier will do on new patients.
items:
  - Split the rows into a training set and a test set
  - Learn each column's mean and standard deviation, for scaling
  - Fit the classifier to scaled features and their labels
  - Predict a class for each test row
  - Compare the predictions with the test labels
feedback:
  partly: Scaling learns from data too. Which rows may it learn from, and which step needs its result?
  wrong: Start by asking which rows each step is allowed to see.
solution: >-
  Split first, so that nothing is learned from the test rows, not even a mean. The classifier needs scaled features,
  predictions need a fitted classifier, and the test labels come out only at the end.
