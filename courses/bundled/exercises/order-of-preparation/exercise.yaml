kind: ordering
title: From raw rows to a score
topic: Preparing data
prompt: Put these steps in an order that works and leaks nothing.
items:
  - Set the test rows aside
  - Work out each column's fill value
  - Fill the gaps in the training rows
  - Fit the classifier
  - Predict the test rows, with their gaps filled
feedback:
  partly: For each step, ask what it needs, and which rows it is allowed to see.
  wrong: For each step, ask what it needs, and which rows it is allowed to see.
solution: |
  Split first, so that the fill values come from the training rows alone. They must be known before they can be used, and
  the classifier needs filled rows. The test rows come last, and get the same fill values.
