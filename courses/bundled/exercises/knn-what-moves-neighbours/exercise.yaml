kind: choices
title: What changes the neighbours?
topic: Nearest neighbours
prompt: >-
  A k-NN model uses age in years and height in metres, unscaled, with Euclidean distance. Which of these
  changes, made for every patient, could change who a new patient's nearest neighbours are?
options:
  - {text: Giving height in centimetres, correct: true}
  - {text: Adding a column of random numbers, correct: true}
  - {text: Changing to Manhattan distance, correct: true}
  - text: Subtracting 18 from each age
    mistake: shift for scale
    feedback: Distances are built from differences. What happens to a difference when both ages fall by 18?
  - text: Doubling both age and height
    mistake: common factor as rescaling
    feedback: Every distance doubles. Does that change their order?
  - text: Putting the height column first
    mistake: column order matters
    feedback: The squared differences are added up, and a sum is the same in any order.
solution: >-
  Neighbours change only if the order of the distances does. A new unit for one feature changes its say, a random
  column adds noise to every distance, and Manhattan distance ranks diagonal steps differently. A shift, a factor
  common to all features and the order of the columns leave the ranking alone.
