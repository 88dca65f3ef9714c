kind: function
title: Score a forest's vote
topic: Forests, and choosing a model
function: forest_accuracy
points: 6
forbid: [sklearn]
prompt: |
  Write `forest_accuracy(trees, actual)`. `actual` is a list of the true classes of one or more patients. `trees` holds one
  list for each tree of a forest: the classes that this tree predicts for the same patients, in the same order.

  For each patient, the forest predicts the class with the most votes. When classes tie, it predicts the one that comes
  first in the alphabet. Return the share of the patients whom the forest gets right, not rounded.

  ```python
  trees = [["ill", "ill"], ["ill", "well"], ["well", "ill"]]
  forest_accuracy(trees, ["ill", "well"])  # 0.5: the forest calls both patients ill
  ```
cases:
  - {visible: true, args: [[[ill, ill], [ill, well], [well, ill]], [ill, well]]}
  - {visible: true, args: [[[flu, cold, flu, cold], [cold, cold, flu, flu]], [cold, cold, flu, flu]]}
  - hint: every tree makes a mistake, but no two make the same one
    args: [[[well, well, ill], [ill, ill, ill], [ill, well, well]], [ill, well, ill]]
  - hint: a forest of one tree
    args: [[[a, b, b, a, b]], [a, b, a, b, a]]
  - hint: the winning class has fewer than half of the votes
    args: [[[c, a, b], [c, b, b], [a, c, a], [b, b, c], [d, d, d]], [c, b, a]]
  - hint: tied votes
    args: [[[viral, viral, viral, bacterial, viral], [bacterial, bacterial, viral, viral, bacterial]], [bacterial, bacterial, viral, bacterial, viral]]
  - hint: as many trees as patients
    args: [[[low, high, high], [low, low, high], [low, high, low]], [low, low, low]]
  - hint: one tree is always right, and is outvoted
    args: [[[a, b, a, b], [b, a, b, b], [b, a, b, a]], [a, b, a, b]]
