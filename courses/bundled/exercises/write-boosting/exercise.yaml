kind: function
title: Write gradient boosting
topic: Boosting, and explaining a model
function: boost
points: 5
prompt: |
  Write `boost(x, y, cuts, rate)`, and return the predictions for the training patients as a NumPy array. `x` holds
  one feature and `y` the target, both as arrays.

  Start by predicting the mean of `y`. Then add one tree for each number in the list `cuts`, in order. The tree has two
  leaves, `x <= cut` and `x > cut`, and neither is empty. Each leaf gives the mean of its patients' **current** residuals,
  and `rate` times that is added to their predictions.

  ```python
  boost(np.array([35, 50, 70, 85]), np.array([2, 4, 9, 13]), [60], 0.5)  # array([5., 5., 9., 9.])
  ```

  Use NumPy, and not scikit-learn.
forbid: [sklearn]
cases:
  - {args: [{$array: [35, 50, 70, 85]}, {$array: [2, 4, 9, 13]}, [60], 0.5], visible: true}
  - {args: [{$array: [35, 50, 70, 85]}, {$array: [2, 4, 9, 13]}, [60, 75], 0.5], visible: true}
  - {args: [{$array: [1, 2, 3]}, {$array: [4, 4, 9]}, [], 0.1], hint: no trees}
  - {args: [{$array: [9, 2, 7, 4, 5]}, {$array: [3, 8, 1, 9, 6]}, [5, 2, 7], 0.3], hint: cuts that equal a patient's value}
  - {args: [{$array: [1, 2, 3, 4]}, {$array: [0, 1, 5, 6]}, [2.5, 2.5, 2.5], 0.25], hint: the same cut several times}
  - {args: [{$array: [6, 1, 3, 3, 8, 2]}, {$array: [-2, 5, 0.5, 4, 7, 1]}, [4, 1.5, 7, 2.5], 1], hint: a rate of 1}
