kind: choice
title: A network with no bend
topic: PCA and neural networks
prompt: >-
  A network for two classes has three hidden layers of 100 units. You remove ReLU, so that each hidden unit passes on its
  sum unchanged, and train it again. What boundaries can it now draw?
options:
  - {text: "Only straight ones, like a logistic regression", correct: true}
  - text: "Ones with up to three bends, one for each layer"
    mistake: layers taken to bend
    feedback: Write out a weighted sum of weighted sums, and collect the terms.
  - text: "Almost any, since it still has thousands of weights"
    mistake: parameters taken for flexibility
    feedback: Many weights can multiply out to the same few numbers.
  - text: "Only ones parallel to an axis, like a tree"
    mistake: units taken for splits
    feedback: Each unit still mixes all of its inputs.
solution: >-
  A weighted sum of weighted sums is a weighted sum. The whole network collapses to one weight for each feature and an
  intercept, which is a logistic regression.
