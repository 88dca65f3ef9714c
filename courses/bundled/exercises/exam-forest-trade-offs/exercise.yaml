kind: choices
title: From one tree to a forest
topic: Forests, and choosing a model
points: 2
prompt: You replace one deep decision tree with a random forest of 100. What should you expect?
options:
  - {text: The predictions change less when a few training rows change, correct: true}
  - {text: A single prediction is harder to explain to a patient, correct: true}
  - text: The features now have to be put on a common scale
    mistake: scaling for trees
    feedback: A forest is made of trees, and a split depends only on the order of the values.
  - text: Accuracy on the training rows becomes a fair guide to new patients
    mistake: trusting training accuracy
    feedback: Most of the trees have seen each training row, so a forest gets nearly all of those right.
  - text: The boundary is now made of slanting lines in place of upright steps
    mistake: forests slant
    feedback: Every tree cuts parallel to an axis, so their vote can change only at such cuts.
solution: >-
  Voting averages away the quirks of single trees, so the forest is steadier, but nobody can read 100 trees.
  It is still made of axis-parallel splits, needs no scaling and scores nearly 100% on its training rows.
