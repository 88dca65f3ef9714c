kind: function
title: Write a look-up classifier
topic: The classification workflow
function: look_up
points: 6
forbid: [sklearn]
prompt: |
  Write `look_up(rows, labels, new)`. `rows` is a list of one or more past patients, each a list of feature values, and
  `labels` holds their classes in the same order. `new` is one more patient's feature values.

  Find the past patients who match `new` on **every** feature, and return the commonest class among them. If nobody
  matches, return the commonest class among all the past patients. When classes tie, return the one that comes first in
  the alphabet.

  ```python
  rows = [["cough", "fever"], ["cough", "none"], ["none", "none"]]
  look_up(rows, ["flu", "cold", "cold"], ["cough", "fever"])  # "flu"
  ```
cases:
  - visible: true
    args: [[[cough, fever], [cough, none], [none, none]], [flu, cold, cold], [cough, fever]]
  - visible: true
    args: [[[young, smoker], [old, smoker], [old, never]], [ill, well, well], [young, never]]
  - hint: the matching patients disagree
    args: [[[1, 0], [1, 0], [0, 0], [1, 0], [0, 1], [0, 0]], [benign, malignant, benign, malignant, benign, benign], [1, 0]]
  - hint: many patients match on some features, and one on all
    args: [[[1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1]], [low, low, low, high], [1, 1, 1]]
  - hint: the same values in another order are no match
    args: [[[high, low], [low, high], [low, high]], [diet, insulin, insulin], [high, low]]
  - hint: a tie among the matching patients
    args: [[[a], [a], [b], [b]], [viral, bacterial, viral, viral], [a]]
  - hint: nobody matches
    args: [[[0, 0], [0, 1], [1, 0], [0, 0], [1, 0]], [mild, severe, moderate, severe, severe], [1, 1]]
  - hint: nobody matches, and the classes tie
    args: [[[1], [2], [3], [4], [5]], [stay, home, stay, home, clinic], [6]]
