kind: function
title: Cross-validate a baseline
topic: Generalization
function: baseline_error
points: 8
forbid: [sklearn]
prompt: |
  Write `baseline_error(targets, folds)`. `targets` holds an amount for each patient, and `folds` holds the number of each
  patient's fold, in the same order. There are at least two different folds.

  The baseline predicts, for everyone, the mean target of the rows that it was trained on. Hold out each fold in turn,
  train the baseline on all the other rows, and work out its mean absolute error on the fold. Return
  `(mean, worst)`: the mean of the folds' errors, in which every fold counts equally, and the largest of them. Do not round.

  ```python
  baseline_error([2, 4, 6, 12], [0, 0, 1, 1])  # (6.0, 6.0): fold 0 is predicted as 9, and fold 1 as 3
  ```
cases:
  - {visible: true, args: [[2, 4, 6, 12], [0, 0, 1, 1]]}
  - {visible: true, args: [[1, 5, 9, 3, 7, 17], [0, 1, 2, 0, 1, 2]]}
  - hint: folds of different sizes
    args: [[3, 5, 4, 20, 8, 2, 6], [0, 0, 0, 1, 2, 2, 0]]
  - hint: errors on both sides of the prediction
    args: [[0, 10, 4, 6, 1, 9], [0, 0, 1, 1, 2, 2]]
  - hint: each patient is a fold
    args: [[120, 135, 150, 171], [0, 1, 2, 3]]
  - hint: the folds' numbers have gaps, and do not begin at 0
    args: [[7, 2, 9, 4, 11, 6], [5, 2, 9, 2, 5, 9]]
  - hint: one extreme target
    args: [[2, 3, 2, 4, 3, 90, 5, 1], [0, 1, 0, 1, 0, 1, 2, 2]]
  - hint: negative and fractional targets
    args: [[-1.5, 0.25, 2, -4, 3.5], [1, 0, 1, 0, 0]]
