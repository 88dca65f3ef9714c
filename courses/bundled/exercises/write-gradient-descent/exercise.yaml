kind: function
title: Fit a line by descent
topic: Loss and gradient descent
function: descend
points: 5
prompt: |
  Write `descend(x, y, rate, steps)`, which fits $\hat{y} = wx + b$ by gradient descent on the mean squared error.
  `x` and `y` are NumPy arrays of the same length.

  Start from $w = 0$ and $b = 0$. In each step, work out the errors $\hat{y} - y$ **once**, and move both numbers by them:

  - the gradient for $w$ is twice the mean of error times $x$;
  - the gradient for $b$ is twice the mean error.

  Return the list `[w, b]` after `steps` steps, not rounded. Use NumPy, and not scikit-learn.

  ```python
  descend(np.array([1, 2, 3]), np.array([3, 2, 7]), 0.03, 1)  # [0.56, 0.24]
  ```
forbid: [sklearn]
cases:
  - {args: [{$array: [1, 2, 3]}, {$array: [3, 2, 7]}, 0.03, 1], visible: true}
  - {args: [{$array: [1, 2, 3]}, {$array: [3, 2, 7]}, 0.05, 2], visible: true}
  - {args: [{$array: [4, 5]}, {$array: [1, 9]}, 0.01, 0], hint: no steps at all}
  - {args: [{$array: [-1, 0, 1, 2]}, {$array: [7, 5, 3, 1]}, 0.1, 300], hint: enough steps to converge}
  - {args: [{$array: [0.5, 1.5, 2, 4, 4.5]}, {$array: [2, 1, 5, 6, 9]}, 0.01, 7], hint: stopped on the way down}
  - {args: [{$array: [2]}, {$array: [-3]}, 0.04, 3], hint: a single patient}
  - {args: [{$array: [1, 2, 3]}, {$array: [3, 2, 7]}, 0.25, 4], hint: a rate so large that it diverges}
