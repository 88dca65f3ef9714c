kind: function
title: Write an outlier detector
topic: Without labels
function: find_outliers
points: 5
prompt: |
  Write `find_outliers(values, limit)`. `values` is a list of one or more numbers. Return a list of the **positions**, counted
  from 0 and in rising order, of the values whose distance from the median is **more than** `limit` times the MAD.

  - The MAD is the median of all the values' distances from their median. Do not rescale it.
  - The median of an even number of values is the mean of the middle two.
  - A value exactly on the limit is not an outlier. If the MAD is 0, every value that differs from the median is one.

  ```python
  find_outliers([68, 70, 71, 72, 74, 75, 190], 3)  # [6]: the median is 72 and the MAD is 2
  ```
cases:
  - {visible: true, args: [[68, 70, 71, 72, 74, 75, 190], 3]}
  - {visible: true, args: [[120, 124, 118, 122, 126], 3]}
  - {hint: outliers on both sides, args: [[98, 12, 101, 100, 240, 103, 97], 3]}
  - {hint: an even number of values, args: [[10, 30, 12, 16, 18, 1], 3]}
  - {hint: a value exactly on the limit, args: [[50, 56, 48, 52, 43, 49, 51], 3]}
  - {hint: a MAD of zero, args: [[37.0, 37.0, 39.5, 37.0, 36.9, 37.0], 3]}
  - {hint: the same outlier more than once, args: [[999, 71, 68, 999, 74, 70, 72, 999, 69], 3]}
  - {hint: another limit, args: [[5.1, 5.6, 4.8, 7.1, 5.3, 12.4, 5.0], 8]}
