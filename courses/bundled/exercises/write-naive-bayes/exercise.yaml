kind: function
title: Write naive Bayes
topic: Naive Bayes
prompt: |
  Write `naive_bayes(rows, labels, new, alpha)`, which returns a dictionary from each class in `labels` to its
  posterior probability for the patient `new`. Do not round.

  - `rows` is a list of training rows, and `labels[i]` is the class of `rows[i]`. There are two or more classes.
  - Each row, like `new`, is a list of features that are 1 for yes and 0 for no.
  - A class's prior is its share of the rows. Priors are **not** smoothed.
  - The likelihood of a feature's value is $(m + \alpha) / (n + 2\alpha)$, where the class has $n$ rows and $m$ of
    them have that value. The 2 is for yes and no, even if only one of them appears in the rows.
  - `alpha` may be 0, for no smoothing. At least one class will always have a score above 0.

  For example, `naive_bayes([[1], [1], [0], [1]], ["flu", "cold", "cold", "cold"], [1], 0)` has the scores
  $\frac14 \times \frac11$ for flu and $\frac34 \times \frac23$ for a cold, so it returns
  `{"flu": 0.333..., "cold": 0.666...}`.

  Write the method yourself, in plain Python or NumPy.
function: naive_bayes
points: 5
cases:
  - {args: [[[1], [1], [0], [1]], [flu, cold, cold, cold], [1], 0], visible: true}
  - {args: [[[1, 1], [1, 0], [0, 1], [0, 0], [0, 1]], [flu, flu, cold, cold, cold], [1, 1], 1], visible: true}
  - args: [[[1, 1], [1, 0], [1, 0], [0, 1], [1, 1], [0, 0]], [flu, flu, flu, cold, cold, cold], [1, 0], 0]
    hint: the new patient has a 0, which is evidence too
  - args: [[[1, 0], [1, 1], [0, 1], [0, 1], [0, 0]], [flu, flu, cold, cold, cold], [0, 1], 0]
    hint: a zero count with no smoothing; every class still needs an entry
  - args: [[[1, 1], [1, 0], [0, 1], [0, 0], [0, 1], [1, 1], [0, 0]], [flu, flu, cold, cold, cold, cold, allergy], [0, 1], 1]
    hint: three classes
  - args: [[[1, 0, 1], [1, 1, 0], [0, 1, 1], [0, 0, 0], [1, 0, 0], [0, 1, 0]], [ill, ill, well, well, well, well], [1, 0, 1], 0.5]
    hint: alpha is neither 0 nor 1
  - args: [[[0, 1], [0, 1], [0, 0], [0, 0], [0, 1]], [ill, well, well, well, well], [1, 1], 1]
    hint: a feature that is 0 in every training row
  - args: [[[1, 1, 0, 1], [0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]], [1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 1], 2]
    hint: numbers as labels, and a rare class whose prior is not smoothed
