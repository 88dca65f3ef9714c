kind: function
title: Deal stratified folds
topic: Generalization
prompt: |
  Write `stratified_folds(labels, k)`. `labels` is a list with each row's class, and `k` is the number of folds,
  from 2 up to the number of rows. Return a list that gives each row's fold, from `0` to `k - 1`, in the order
  of the rows.

  Deal the rows like cards, with no shuffling:

  1. Take the classes in sorted order, and the rows of each class in their original order.
  2. Give the first row to fold 0, the next to fold 1, and so on, going back to fold 0 after fold `k - 1`.
  3. When one class runs out, **carry on from the next fold** with the next class. Do not start again at 0.

  ```python
  stratified_folds(["well", "ill", "well", "ill", "ill", "well"], 2)  # [1, 0, 0, 1, 0, 1]
  ```

  Here "ill" sorts first, so rows 1, 3 and 4 go to folds 0, 1 and 0. Rows 0, 2 and 5 then go to folds 1, 0 and 1.
function: stratified_folds
points: 5
cases:
  - {args: [[well, ill, well, ill, ill, well], 2], visible: true}
  - {args: [[0, 1, 0, 1, 0, 1, 0, 1], 2], visible: true}
  - {args: [[a, a, b, a, b, a, b, a, a], 3], hint: three folds that divide both classes exactly}
  - {args: [[0, 0, 1, 0, 1, 0, 1, 0, 0, 0], 3], hint: a class runs out part of the way round}
  - args: [[severe, mild, moderate, mild, severe, mild, moderate, mild, mild, severe], 4]
    hint: three classes that do not first appear in sorted order
  - {args: [[well, well, well, ill, well, well, ill, well], 5], hint: a class with fewer rows than folds}
  - {args: [[ill, ill, ill, ill, ill], 3], hint: only one class}
  - {args: [[10, 2, 10, 2], 4], hint: "as many folds as rows, and labels that sort as numbers"}
