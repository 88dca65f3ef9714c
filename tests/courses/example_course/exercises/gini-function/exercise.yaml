kind: function
title: Gini as a function
prompt: Write `gini(counts)`.
function: gini
points: 8
limits: {cpu_seconds: 2}
cases:
  - {args: [[1, 3]], visible: true}
  - {args: [[7013, 9127]]}
  - {args: [[4, 4, 4]], hint: three classes}
  - {args: [[0, 9]]}
