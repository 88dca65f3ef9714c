kind: choice
title: Two averages
topic: Looking at data
points: 2
prompt: For 2,000 hospital stays, the median is 3 days and the mean is 7 days. What is the likeliest explanation?
options:
  - {text: A minority of the stays are very long., correct: true}
  - text: A minority of the stays are very short.
    mistake: skew reversed
    feedback: A tail of small values pulls the mean down.
  - text: Most of the stays last about 7 days.
    mistake: mean for typical
    feedback: At least half of the stays last 3 days or fewer.
  - text: One of the two was worked out wrongly.
    mistake: mean must equal median
    feedback: They agree in a symmetric column, and many columns are not symmetric.
solution: A long tail of large values raises the mean and hardly moves the median. The column is skewed to the right.
