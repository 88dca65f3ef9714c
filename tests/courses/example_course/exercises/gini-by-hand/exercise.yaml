kind: number
title: Gini by hand
prompt: Two of a node's six tumours are benign. What is its Gini impurity?
answer: 0.444444
decimals: 3
solution: One minus a ninth minus four ninths.
responses:
  - {value: 0.918, mistake: entropy for Gini, feedback: That is the entropy.}
