kind: function
title: Write k-NN for an amount
topic: Nearest neighbours
function: neighbours_mean
points: 6
forbid: [sklearn]
prompt: |
  Write `neighbours_mean(rows, targets, new, k)`. `rows` is a list of past patients, each a list of numbers, and
  `targets` holds one amount for each, in the same order. `new` is one more patient's numbers.

  Return the mean target of the `k` past patients who are nearest to `new` by Euclidean distance, not rounded. Do not
  scale the features. Of patients at the same distance, take the one who comes first in `rows`. `k` is at least 1, and
  at most the number of rows.

  ```python
  neighbours_mean([[30], [42], [50], [71]], [2, 3, 7, 12], [45], 2)  # 5.0, the mean of 3 and 7
  ```
cases:
  - {visible: true, args: [[[30], [42], [50], [71]], [2, 3, 7, 12], [45], 2]}
  - {visible: true, args: [[[0, 0], [3, 4], [1, 1], [6, 1]], [110, 150, 121, 135], [1, 2], 3]}
  - hint: the nearest in a straight line is not the nearest along the axes
    args: [[[0, 5], [3, 3], [9, 9]], [40, 17, 90], [0, 0], 1]
  - hint: one of the neighbours has an extreme target
    args: [[[61], [58], [20], [64], [90]], [2, 4, 1, 30, 6], [60], 3]
  - hint: two patients tie for the last place
    args: [[[7], [5], [3], [10]], [80, 50, 20, 65], [5], 2]
  - hint: identical patients with different targets
    args: [[[1, 1], [8, 8], [1, 1], [2, 2]], [4, 100, 9, 30], [1, 1], 2]
  - hint: three features, some of them negative
    args: [[[-1.5, 0, 2], [0.5, -2, 1], [2, 2, -3], [-1, 0.5, -4], [-2, -1, 1]], [5.5, 7.25, 1, 9, 3], [-1, 0, 1.5], 2]
  - hint: every patient is a neighbour
    args: [[[1, 9], [4, 2], [8, 8]], [10, 11, 19], [0, 0], 3]
