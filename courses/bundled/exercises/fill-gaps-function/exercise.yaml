kind: function
title: Write an imputer
topic: Preparing data
function: fill_gaps
points: 5
prompt: |
  Write `fill_gaps(train, new)`. Both are pandas DataFrames with the same columns. Return `new` with every gap filled, and with
  its rows and columns in the same order.

  - Work out the fill values from `train` alone, ignoring its own gaps. Each of its columns has at least one value.
  - If a column of `train` holds numbers, fill with their **mean**, unrounded.
  - Otherwise it holds text: fill with the **mode**. Of tied modes, take the first in alphabetical order.

  ```python
  train = pd.DataFrame({"pulse": [60, None, 80], "ward": ["eye", "skin", "skin"]})
  new = pd.DataFrame({"pulse": [None, 100], "ward": ["eye", None]})
  fill_gaps(train, new)
  #    pulse  ward
  # 0   70.0   eye
  # 1  100.0  skin
  ```

  You may find `pd.api.types.is_numeric_dtype(column)` and a column's `mean`, `mode` and `fillna` methods useful.
cases:
  - visible: true
    args:
      - $frame: {pulse: [60, null, 80], ward: [eye, skin, skin]}
      - $frame: {pulse: [null, 100], ward: [eye, null]}
  - visible: true
    args:
      - $frame: {age: [30, 40, 80]}
      - $frame: {age: [null, 55, null]}
  - hint: a mean that is not a whole number
    args:
      - $frame: {visits: [1, 2, 2]}
      - $frame: {visits: [4, null]}
  - hint: tied modes
    args:
      - $frame: {smoker: [never, former, never, former, current]}
      - $frame: {smoker: [null, current]}
  - hint: the training column is mostly gaps
    args:
      - $frame: {albumin: [null, null, null, 31, 40], lives: [null, null, null, alone, alone]}
      - $frame: {albumin: [null, 28], lives: [care home, null]}
  - hint: the new rows are unlike the training rows
    args:
      - $frame: {glucose: [5.0, 5.4, 6.1], ward: [eye, eye, skin]}
      - $frame: {glucose: [19.0, 22.5, 20.0, null], ward: [skin, skin, null, skin]}
  - hint: zero is a value, not a gap
    args:
      - $frame: {cigarettes: [0, 0, 0, 20, null]}
      - $frame: {cigarettes: [0, null, 10]}
  - hint: several columns, and one with nothing to fill
    args:
      - $frame: {sleep: [poor, good, good], weight: [70.5, null, 81.0], age: [41, 52, 66], diet: [mixed, vegan, mixed]}
      - $frame: {sleep: [null, fair], weight: [null, 64.0], age: [35, 90], diet: [vegan, null]}
