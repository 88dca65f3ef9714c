kind: function
title: Check the calibration
topic: Calibration and costs
function: reliability
points: 5
prompt: |
  Write `reliability(actual, probabilities, edges)`, which gives the points of a reliability diagram. `actual` is a list
  with 1 for each ill patient and 0 for each healthy one, and `probabilities` holds their predicted probabilities.

  `edges` is a rising list of the places where one bin ends and the next begins, so two edges make three bins. A
  probability that equals an edge goes in the **higher** bin.

  Return a list with `[mean probability, share who were ill]` for each bin, lowest first and not rounded. Leave out any
  bin that is empty.

  ```python
  reliability([0, 0, 1, 1], [0.1, 0.3, 0.2, 0.8], [0.5])  # [[0.2, 0.333...], [0.8, 1.0]]
  ```
cases:
  - {args: [[0, 0, 1, 1], [0.1, 0.3, 0.2, 0.8], [0.5]], visible: true}
  - {args: [[0, 1, 1], [0.1, 0.9, 0.7], [0.3, 0.6]], visible: true}
  - {args: [[1, 0, 0, 1, 1], [0.5, 0.25, 0.1, 0.75, 0.6], [0.25, 0.5, 0.75]], hint: probabilities on the edges}
  - {args: [[0, 1, 1, 0], [0, 1, 0.9, 0.95], [0.2, 0.8]], hint: probabilities of exactly 0 and 1}
  - {args: [[0, 0, 1, 0], [0.4, 0.1, 0.7, 0.6], []], hint: a single bin}
  - {args: [[1, 0, 0, 1, 0, 1, 0], [0.85, 0.15, 0.45, 0.35, 0.05, 0.55, 0.9], [0.2, 0.4, 0.6, 0.8]], hint: many bins}
