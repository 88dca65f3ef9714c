kind: function
title: Write a forward pass
topic: PCA and neural networks
function: forward
points: 5
prompt: |
  Write `forward(x, layers)`, which returns a network's probability for each class, as a NumPy array.

  `x` is a list of one patient's features. `layers` is a list with a pair `[weights, intercepts]` for each layer, in order.
  `weights` has **one row for each unit** of the layer, which holds that unit's weight for each of its inputs.

  Every layer but the last uses ReLU. The last uses softmax: it takes $e^z$ of each score, and divides by their total.
  $e^{1000}$ is too large for a computer, so subtract the largest score from them all first, which changes nothing else.

  ```python
  hidden = [[[1, -2], [-1, 1]], [1, -1]]
  output = [[[0, 0], [1.5, 2]], [0, -2]]
  forward([3, 1], [hidden, output])  # array([0.269, 0.731]), when rounded
  ```
cases:
  - {args: [[3, 1], [[[[1, -2], [-1, 1]], [1, -1]], [[[0, 0], [1.5, 2]], [0, -2]]]], visible: true}
  - {args: [[2], [[[[1], [0], [-1]], [0, 0, 0]]]], visible: true}
  - args: [[1, -1, 2], [[[[1, 0, 1], [0, 2, -1]], [0, 1]], [[[-1, 3], [-0.5, 1], [0.2, 0]], [0, 0, -1]]]]
    hint: negative scores in the last layer
  - args: [[0.5, 2], [[[[2, 1], [-3, 0], [1, 1]], [0, 1, -1]], [[[1, 5, -1], [-1, 2, 1]], [0, 0]], [[[1, 4], [0, -2]], [0, 1]]]]
    hint: two hidden layers
  - {args: [[500], [[[[2], [2]], [0, 1]]]], hint: very large scores}
  - {args: [[1, 1], [[[[-1, -1]], [0]], [[[3], [7]], [0.5, -0.5]]]], hint: every hidden unit is off}
