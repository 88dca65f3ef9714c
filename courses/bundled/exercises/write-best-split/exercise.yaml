kind: function
title: Find the best split
topic: Decision trees
prompt: |
  Write `best_split(values, labels)`, which finds where a tree would split one numeric feature. Return the pair
  `(threshold, impurity)`, where `impurity` is the weighted Gini impurity of the two children. Do not round.

  - `values[i]` and `labels[i]` belong to patient `i`. The values are in no order and may repeat, and there may be
    any number of classes.
  - The candidate thresholds lie halfway between neighbouring **distinct** values. Patients with
    `value <= threshold` go left.
  - Return the candidate with the lowest impurity, even if it is no better than not splitting. If several tie (to
    within `1e-9`), return the one with the smallest threshold.
  - If all the values are the same, there is no candidate: return `None`.

  For example, `best_split([1, 2, 4, 6], ["well", "well", "ill", "ill"])` is `(3.0, 0.0)`.

  Write the search yourself. Your file must hold any function that it calls, such as your `gini`.
function: best_split
points: 5
cases:
  - {args: [[1, 2, 4, 6], [well, well, ill, ill]], visible: true}
  - {args: [[1, 2, 3, 4, 5, 6, 7], [well, well, ill, well, ill, ill, ill]], visible: true}
  - args: [[7.5, 1.5, 9.0, 3.0, 6.0, 2.5], [ill, well, well, well, ill, well]]
    hint: values that are not sorted
  - args: [[1, 2, 2, 2, 3, 3, 5], [well, well, well, ill, ill, ill, ill]]
    hint: patients with the same value cannot be separated
  - args: [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [well, ill, well, well, well, ill, ill, well, ill, ill]]
    hint: weight each child by its size
  - args: [[-3, -1, 0, 2, 5, 6, 8], [mild, mild, moderate, moderate, severe, severe, severe]]
    hint: three classes
  - {args: [[10, 20, 30, 40], [ill, well, well, ill]], hint: two thresholds tie}
  - {args: [[4, 4, 4], [ill, well, ill]], hint: every value is the same}
