kind: choice
title: Which measure?
prompt: Which of these uses a logarithm?
options:
  - {text: Entropy, correct: true}
  - {text: Gini impurity, feedback: Gini squares the shares.}
solution: Entropy weighs each share by its logarithm.
