kind: function
title: Count the matrix and its rates
topic: The confusion matrix
prompt: |
  Write `matrix_and_rates(actual, predicted, positive)`. The first two are lists of labels, of the same length,
  with one entry for each patient. `positive` is the positive class, and every other label counts as negative.

  Return a dictionary with seven keys: the counts `"tp"`, `"fn"`, `"fp"` and `"tn"`, and the rates
  `"sensitivity"`, `"specificity"` and `"precision"`, each from 0 to 1 and not rounded. A rate whose
  denominator is 0 has no value, so give `None` for it.

  ```python
  matrix_and_rates(["ill", "ill", "well", "well"], ["ill", "well", "well", "well"], "ill")
  # {"tp": 1, "fn": 1, "fp": 0, "tn": 2, "sensitivity": 0.5, "specificity": 1.0, "precision": 1.0}
  ```
function: matrix_and_rates
points: 5
cases:
  - {args: [[ill, ill, well, well], [ill, well, well, well], ill], visible: true}
  - {args: [[1, 1, 1, 0, 0, 0, 0, 0], [1, 1, 0, 1, 1, 0, 0, 0], 1], visible: true}
  - {args: [[ill, well, well], [well, well, well], ill], visible: true}
  - args: [[M, B, B, M, B, M, B, B, M, B], [M, M, B, B, M, M, B, M, M, B], M]
    hint: more false alarms than misses
  - args: [[0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 0, 0, 1], 0]
    hint: the positive class is 0
  - args: [[well, well, well, well], [ill, well, well, well], ill]
    hint: nobody is actually positive
  - args: [[ill, ill, ill], [ill, well, ill], ill]
    hint: nobody is actually negative
  - args: [[flu, cold, none, cold, flu, none], [flu, none, cold, flu, cold, none], flu]
    hint: three labels, two of which count as negative
