kind: choice
title: A split with the highest gain
topic: Decision trees
prompt: >-
  A tree may give each value of a feature its own branch. Of all the features, the hospital record number, which
  is different for every patient, has the highest information gain. What should you conclude?
options:
  - {text: 'Its children are pure only because they are tiny, so drop the column', correct: true}
  - text: It predicts the diagnosis better than the rest, so put it at the root
    mistake: gain as usefulness
    feedback: Which branch would tomorrow's patient take?
  - text: The sum is wrong, because a meaningless column has a gain of zero
    mistake: gain detects meaning
    feedback: Work it out. What is the entropy of a child that holds one patient?
  - text: Entropy is misleading here, so choose the split by Gini impurity
    mistake: Gini as a cure for many branches
    feedback: What is the Gini impurity of a child that holds one patient?
solution: >-
  A child with one patient is pure by any measure, so the gain is all of the parent's entropy. But a new patient
  has a new number, and the split says nothing about them.
