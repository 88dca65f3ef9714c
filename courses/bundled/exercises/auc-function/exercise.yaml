kind: function
title: Write AUC
topic: Thresholds and ROC
prompt: |
  Write `auc(actual, scores)`. `actual` is a list that holds 1 for each positive patient and 0 for each
  negative one. `scores` is a list of the model's scores for the same patients, in the same order. Scores can be
  any numbers, and higher means more likely to be positive.

  Look at every pair of one positive and one negative patient. The pair counts 1 if the positive patient has
  the higher score, 0.5 if the scores are equal, and 0 otherwise. Return the mean over the pairs, not rounded,
  even if it is below 0.5. If either class is absent there are no pairs, so return `None`.

  ```python
  auc([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2])  # 0.75: three pairs of the four are in order
  ```

  Count the pairs yourself, without scikit-learn.
function: auc
points: 5
forbid: [sklearn]
cases:
  - {args: [[1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2]], visible: true}
  - {args: [[1, 1, 0], [0.8, 0.3, 0.3]], visible: true}
  - args: [[0, 1, 0, 0, 1, 0, 0, 1], [0.35, 0.8, 0.1, 0.62, 0.4, 0.55, 0.2, 0.58]]
    hint: classes of different sizes, in no order
  - {args: [[0, 1, 0, 0, 1], [0.02, 0.3, 0.11, 0.07, 0.2]], hint: every score is below 0.5}
  - {args: [[1, 0, 0, 1, 0], [0.4, 0.4, 0.4, 0.4, 0.4]], hint: all the scores are equal}
  - {args: [[1, 1, 0, 0, 0], [0.1, 0.5, 0.3, 0.7, 0.9]], hint: a model that is worse than chance}
  - {args: [[1, 0, 1, 0, 0, 1], [2.5, -1, -1, -3, 2.5, 7]], hint: "scores outside 0 to 1, with ties"}
  - {args: [[0, 0, 0], [0.2, 0.5, 0.9]], hint: only one class}
