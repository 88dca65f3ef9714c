kind: function
title: Write k-NN
topic: Nearest neighbours
prompt: |
  Write `knn_predict(points, labels, new, k)`, which returns the label that wins a vote among the `k` training
  points nearest to `new`.

  - `points` is a list of points, and each point is a list of one or more numbers. `labels[i]` is the label of
    `points[i]`. There may be any number of classes, and `k` is between 1 and the number of points.
  - Use Euclidean distance, without scaling.
  - Of two points at the same distance, the one earlier in `points` counts as nearer.
  - If labels tie for the most votes, return whichever of **those** labels has the nearest point.

  For example, `knn_predict([[1, 1], [2, 3], [4, 2]], ["ill", "well", "well"], [1, 2], 3)` is `"well"`, by two
  votes to one. With `k` of 1 it is `"ill"`.

  Write the method yourself, in plain Python or NumPy.
function: knn_predict
points: 5
cases:
  - {args: [[[1, 1], [2, 3], [4, 2]], [ill, well, well], [1, 2], 3], visible: true}
  - {args: [[[1, 1], [2, 3], [4, 2]], [ill, well, well], [1, 2], 1], visible: true}
  - {args: [[[9], [4], [1], [8]], [ill, well, ill, ill], [3], 2], visible: true}
  - args: [[[8, 5], [7, 7], [0, 0]], [well, ill, well], [5, 5], 1]
    hint: Euclidean and Manhattan distance disagree here
  - args: [[[1, 1, 9, 0], [2, 2, 1, 1], [0, 1, 0, 8], [3, 1, 0, 2], [1, 1, 3, 3]], [well, ill, well, ill, well], [1, 1, 1, 1], 3]
    hint: more than two features
  - args: [[[6, 6], [2, 0], [0, 2], [-2, 0]], [ill, well, ill, ill], [0, 0], 1]
    hint: several points at the same distance
  - args: [[[5], [1], [3], [2], [4], [9]], [mild, moderate, mild, severe, severe, mild], [0], 5]
    hint: three classes, with a tied vote that leaves out the very nearest point
  - args: [[[0, 0], [9, 9], [8, 9], [1, 0], [9, 8], [0, 1], [7, 7], [2, 2]], [0, 0, 0, 1, 0, 1, 0, 1], [0.2, 0.1], 5]
    hint: numbers as labels, and a vote that the commonest class loses
