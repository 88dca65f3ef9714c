kind: function
title: Deal grouped folds
topic: Tuning
function: grouped_folds
points: 5
prompt: |
  Write `grouped_folds(patients, k)`. `patients` is a list that says whose each row is. Return a list with each row's
  fold, from 0 to `k - 1`, so that a patient's rows stay together and the folds are of similar size.

  Take the patients from the one with most rows to the one with fewest. Of patients with equally many, take first the
  one who appears first in the list. Give each to the fold that has the **fewest rows so far**, or the lowest-numbered
  of those if there is a tie.

  ```python
  grouped_folds(["ann", "bo", "bo", "cy", "bo", "ann"], 2)  # [1, 0, 0, 1, 0, 1]
  ```

  Deal them yourself, without scikit-learn.
forbid: [sklearn]
cases:
  - {args: [[ann, bo, bo, cy, bo, ann], 2], visible: true}
  - {args: [[7, 7, 3, 3, 5, 5], 3], visible: true}
  - {args: [[a, b, c, d, a, a, a, e, a], 2], hint: one patient has most of the rows}
  - {args: [[z, m, a, q, b], 3], hint: every patient has one row}
  - {args: [[4, 9, 4, 2, 9, 1, 4, 2, 8, 8, 6, 4, 9], 3], hint: a patient's rows are scattered}
  - {args: [[p, p, q], 4], hint: more folds than patients}
