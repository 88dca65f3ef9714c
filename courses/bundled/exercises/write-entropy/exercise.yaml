kind: function
title: Write entropy
topic: Decision trees
prompt: |
  Write `entropy(counts)`, which returns the entropy of a node in bits, $-\sum_i p_i \log_2 p_i$. Do not round.

  `counts` is a list with the number of patients in each class. There may be any number of classes. A count may be
  0, and then adds nothing to the sum. A node with no patients at all has an entropy of 0.

  For example, `entropy([3, 3])` is 1 and `entropy([2, 4])` is 0.918...
function: entropy
points: 5
cases:
  - {args: [[3, 3]], visible: true}
  - {args: [[2, 4]], visible: true}
  - {args: [[0, 6]], visible: true}
  - {args: [[1, 999]], hint: a very rare class; do not round}
  - {args: [[4, 4, 4, 4]], hint: 'four classes, where entropy can be above 1'}
  - {args: [[7, 0, 2]], hint: an absent class between two others}
  - {args: [[9]], hint: a list with one class}
  - {args: [[0, 0]], hint: a node with no patients}
