kind: function
title: Summarise a table
topic: Looking at data
prompt: |
  Write `summarise(frame)`, a first look that you could take at any new table. It takes a pandas DataFrame.

  First remove **duplicates**: where rows are the same in every column, gaps included, keep one. Then return a
  dictionary with an entry for each column, under the column's name.

  | Column | Its entry is a dictionary with the keys |
  |---|---|
  | Numbers | `"missing"`, `"mean"`, `"median"`, `"range"` |
  | Text | `"missing"`, `"mode"` |

  - `"missing"` counts the gaps (`NaN` or `None`). The other summaries leave gaps out. Zero is a value like any other.
  - The median of an even count is the mean of the middle two. The range is one number: largest minus smallest.
  - If several values tie for the mode, take the first in alphabetical order. All text is in lower case.
  - Every column has at least one value. Do not round.

  ```python
  frame = pd.DataFrame({"age": [30, 50, None], "smoker": ["no", "yes", "no"]})
  summarise(frame)
  # {"age": {"missing": 1, "mean": 40.0, "median": 40.0, "range": 20.0},
  #  "smoker": {"missing": 0, "mode": "no"}}
  ```

  `pd.api.types.is_numeric_dtype(column)` tells you whether a column holds numbers.
function: summarise
points: 5
cases:
  - {args: [{$frame: {pulse: [72, 60, 96]}}], visible: true}
  - {args: [{$frame: {age: [30, 50, null], smoker: ["no", "yes", "no"]}}], visible: true}
  - {args: [{$frame: {id: [1, 2, 2, 3], ward: [west, east, east, west]}}], visible: true}
  - {args: [{$frame: {days: [9, 2, 41, 4, 3, 6]}}], hint: "an even count, out of order"}
  - {args: [{$frame: {id: [1, 2, 3, 4, 5], change: [-2.5, null, 0, 4, null]}}], hint: gaps beside a real zero}
  - args: [{$frame: {id: [1, 2, 3, 4, 5, 6, 7, 8], cough: [wet, null, dry, null, wet, null, dry, none]}}]
    hint: a tie for the mode in a column with many gaps
  - args: [{$frame: {age: [40, 40, 40, 70, 55], sex: [f, m, f, m, m]}}]
    hint: a repeated value is not always a repeated row
  - {args: [{$frame: {id: [7, 8, 7, 9], bmi: [null, 31.5, null, 22.5]}}], hint: a duplicate row that has a gap}
