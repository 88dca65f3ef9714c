kind: function
title: Write Gini impurity
topic: Decision trees
prompt: |
  Write `gini(counts)`, which returns the Gini impurity of a node, $1 - \sum_i p_i^2$. Do not round.

  `counts` is a list with the number of patients in each class. There may be any number of classes, and a count
  may be 0. A node with no patients at all has an impurity of 0.

  For example, `gini([2, 4])` is $1 - (2/6)^2 - (4/6)^2$, or 0.444...
function: gini
points: 5
cases:
  - {args: [[2, 4]], visible: true}
  - {args: [[3, 3]], visible: true}
  - {args: [[0, 6]], hint: a pure node}
  - {args: [[33, 48]], hint: larger counts; do not round}
  - {args: [[5, 5, 5]], hint: three classes}
  - {args: [[7, 0, 2, 11]], hint: 'four classes, one of them absent'}
  - {args: [[9]], hint: a list with one class}
  - {args: [[0, 0]], hint: a node with no patients}
