kind: function
title: Set a screening threshold
topic: Thresholds and ROC
function: screening_threshold
points: 8
forbid: [sklearn]
prompt: |
  Write `screening_threshold(actual, scores, wanted)`. `actual` holds 1 for each positive patient and 0 for each negative
  one, and `scores` holds a model's scores for the same patients. Both classes are present.

  A threshold flags every patient whose score is **at least** that threshold. Try each of the scores as the threshold,
  and find the highest whose sensitivity is at least `wanted`, which is above 0 and at most 1. Return
  `(threshold, specificity)` for it, not rounded.

  ```python
  screening_threshold([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2], 0.8)  # (0.4, 0.5): both are found, and one of two is cleared
  ```
cases:
  - {visible: true, args: [[1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2], 0.8]}
  - {visible: true, args: [[0, 1, 1, 0, 0], [0.7, 0.8, 0.5, 0.1, 0.85], 0.5]}
  - hint: the sensitivity equals what is wanted
    args: [[1, 1, 0, 1, 0, 1, 0, 0, 0], [0.9, 0.8, 0.75, 0.6, 0.5, 0.3, 0.25, 0.2, 0.1], 0.75]
  - hint: every positive patient must be found
    args: [[0, 1, 0, 0, 1, 0], [0.3, 0.15, 0.05, 0.6, 0.7, 0.45], 1]
  - hint: negative patients share the threshold's score
    args: [[1, 1, 0, 0, 0, 0, 0], [0.8, 0.5, 0.5, 0.5, 0.2, 0.3, 0.1], 0.9]
  - hint: positive patients share the threshold's score
    args: [[1, 0, 1, 1, 0, 1, 0], [0.65, 0.7, 0.65, 0.65, 0.4, 0.2, 0.1], 0.3]
  - hint: scores outside 0 to 1, in no order
    args: [[0, 1, 0, 1, 1, 0, 0, 0, 0], [-2, 3.5, 1, -0.5, 2, 4, -3, 0, 1.5], 0.6]
  - hint: a model that is worse than chance
    args: [[1, 1, 0, 0], [0.1, 0.35, 0.6, 0.9], 0.5]
