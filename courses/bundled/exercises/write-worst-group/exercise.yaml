kind: function
title: Find the worst-served group
topic: Fairness and shift
function: worst_group
points: 5
prompt: |
  Write `worst_group(actual, predicted, groups)`. The three lists describe the same patients, in the same order.
  `actual` and `predicted` hold 1 for ill and 0 for healthy, and `groups` holds the name of each patient's group.

  Return `[name, sensitivity]` for the group with the **lowest sensitivity**, not rounded. Of tied groups, take the
  first in alphabetical order. A group with no ill patient has no sensitivity, so pass over it. At least one patient
  is ill.

  ```python
  worst_group([1, 1, 1, 0], [1, 1, 0, 0], ["men", "women", "women", "men"])  # ["women", 0.5]
  ```
cases:
  - {args: [[1, 1, 1, 0], [1, 1, 0, 0], [men, women, women, men]], visible: true}
  - {args: [[1, 0, 0, 1], [1, 1, 1, 1], [old, young, young, old]], visible: true}
  - args: [[1, 1, 1, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1, 0, 1], [town, town, town, town, town, town, village, village]]
    hint: the group with most misses is not the worst
  - {args: [[1, 1, 1, 1], [0, 1, 1, 0], [west, west, east, east]], hint: a tie}
  - args: [[1, 0, 0, 0, 1, 1, 0], [1, 1, 1, 1, 1, 0, 0], [a, a, a, a, b, b, b]]
    hint: the least accurate group is not the worst
  - {args: [[1, 1, 0, 1, 0], [1, 0, 1, 1, 0], [north, south, south, east, west]], hint: a group in which nobody is found}
