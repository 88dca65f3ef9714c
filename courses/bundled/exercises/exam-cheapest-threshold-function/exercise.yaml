kind: function
title: Find the cheapest threshold
topic: Calibration and costs
function: cheapest_threshold
points: 8
forbid: [sklearn]
prompt: |
  Write `cheapest_threshold(actual, scores, miss, alarm)`. `actual` holds 1 for each positive patient and 0 for each
  negative one, and `scores` holds a model's scores for the same patients. There is at least one patient.

  A threshold flags every patient whose score is **at least** that threshold. Each positive patient who is not flagged
  costs `miss`, and each negative patient who is flagged costs `alarm`. Try each of the scores as the threshold, and
  return `(threshold, total cost)` for the cheapest. If several cost the same, return the highest of them.

  ```python
  cheapest_threshold([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2], 5, 1)  # (0.4, 1): one false alarm and no miss
  ```
cases:
  - {visible: true, args: [[1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2], 5, 1]}
  - {visible: true, args: [[0, 1, 1, 0], [0.7, 0.8, 0.5, 0.1], 1, 1]}
  - hint: a false alarm costs more than a miss
    args: [[1, 0, 1, 1, 0, 0], [0.95, 0.7, 0.65, 0.6, 0.3, 0.1], 1, 4]
  - hint: a miss costs so much that everyone is flagged
    args: [[0, 0, 1, 0, 1], [0.5, 0.35, 0.05, 0.8, 0.9], 20, 1]
  - hint: a positive and a negative patient share a score
    args: [[1, 1, 0, 0, 0, 1], [0.8, 0.5, 0.5, 0.5, 0.2, 0.85], 3, 1]
  - hint: two thresholds cost the same
    args: [[1, 0, 0, 1, 0], [0.3, 0.6, 0.45, 0.75, 0.1], 2, 1]
  - hint: scores outside 0 to 1, and costs that are not whole
    args: [[0, 1, 0, 1, 1, 0, 0], [-2, 3.5, 1, -0.5, 2, 4, -3], 2.5, 0.5]
  - hint: nobody is positive
    args: [[0, 0, 0], [0.2, 0.55, 0.4], 9, 2]
