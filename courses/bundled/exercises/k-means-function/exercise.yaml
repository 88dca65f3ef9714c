kind: function
title: Write k-means
topic: Without labels
function: k_means
points: 5
prompt: |
  Write `k_means(points, centres, steps)`. `points` and `centres` are lists of points, and each point is a list of one or more
  numbers. Take `steps` steps from the given centres, and return the final centres in the same order, as a list of lists or an
  array. One step is:

  1. Assign every point to its nearest centre by **Euclidean** distance. A tie goes to the centre that comes first.
  2. Move each centre to the mean of its points. A centre with no points stays where it is.

  ```python
  k_means([[1, 2], [3, 1], [4, 4], [7, 5], [7, 9]], [[1, 1], [5, 5]], 1)
  # [[2.0, 1.5], [6.0, 6.0]]
  ```

  Write the steps yourself: scikit-learn's `KMeans` treats an empty cluster differently.
forbid: [sklearn]
cases:
  - {visible: true, args: [[[1, 2], [3, 1], [4, 4], [7, 5], [7, 9]], [[1, 1], [5, 5]], 1]}
  - {visible: true, args: [[[0], [2], [3], [10], [11]], [[0], [3]], 2]}
  - hint: points change cluster over several steps
    args: [[[1, 0], [2, 1], [4, 0], [7, 1], [11, 0], [20, 1], [22, 0]], [[1, 0], [2, 1]], 3]
  - hint: a point equally far from two centres
    args: [[[0, 0], [2, 0], [4, 0], [5, 1]], [[4, 0], [0, 0]], 1]
  - hint: a centre with no points
    args: [[[1, 1], [2, 2], [8, 8], [9, 7]], [[0, 0], [50, 50], [10, 10]], 2]
  - hint: three features and three centres
    args:
      - [[1, 1, 1], [1, 2, 0], [1, 1, 9], [2, 1, 8], [7, 8, 1], [8, 8, 2], [6, 9, 2]]
      - [[0, 0, 0], [0, 0, 7], [5, 5, 5]]
      - 2
  - hint: the kind of distance matters
    args: [[[0, 0], [4, 4], [6, -1], [7, 0]], [[3, 3], [5, 0]], 1]
  - hint: negative values and fractions
    args: [[[-1.5, 0.2], [-0.9, -0.4], [-1.1, 0.6], [0.8, 1.3], [1.6, 0.7]], [[1, 1], [0, 0]], 5]
