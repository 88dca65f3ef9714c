kind: choice
title: Noisy copies
topic: Preparing data
points: 2
prompt: |
  A team makes five copies of each patient's row, adds a little random noise to each copy, and then splits all the rows at
  random into training and test. Their k-NN model's test accuracy jumps from 78% to 99%. What is the likeliest reason?
options:
  - text: Each test row now has several near twins among the training rows
    correct: true
  - text: The noise has stopped the model from overfitting the training rows
    mistake: leak taken for a gain
    feedback: Noise can help a little. Before believing so large a jump, ask whether the test rows are still new.
  - text: The model now has five times as many patients to learn from
    mistake: copies taken for patients
    feedback: There are more rows, but no more people, and so almost no more information.
  - text: The larger test set measures the true accuracy more precisely
    mistake: bias taken for precision
    feedback: A more precise estimate wobbles less. It does not leap by 21 points.
solution: |
  Copies of one patient fell on both sides of the split, so a test row's nearest neighbours are its own copies. Add
  noisy copies only to the rows that a model is fitted to: after the split, and in cross-validation inside each training fold.
