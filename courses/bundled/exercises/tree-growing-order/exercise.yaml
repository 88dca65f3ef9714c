kind: ordering
title: Growing a tree
topic: Decision trees
prompt: Put these steps of growing and pruning a tree in order.
items:
  - List the candidate splits of the rows at the root
  - Work out the weighted impurity of each candidate
  - Divide the rows by the candidate with the lowest
  - Do the same within each child, until a stopping rule applies
  - Turn branches that do too little back into leaves
solution: >-
  At each node the tree lists, scores and picks a split, and only then moves on to the children. Pruning comes
  last, because it judges branches that have already grown.
