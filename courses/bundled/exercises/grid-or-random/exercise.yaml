kind: choice
title: Eighty-one candidates
topic: Tuning
prompt: >-
  You can afford 81 candidates for a model with four hyperparameters, each of which can be any number in a range. Unknown
  to you, only one of the four matters. How many different values of that one does each search try?
options:
  - {text: "An even grid tries 3, and a random search 81", correct: true}
  - text: An even grid tries 81, and a random search 81
    mistake: candidates taken for values
    feedback: A grid repeats each value, once for every combination of the other three settings.
  - text: An even grid tries 3, and a random search about 20
    mistake: random search taken to vary one setting
    feedback: Each random candidate draws all four settings afresh.
  - text: An even grid tries about 20, and a random search 81
    mistake: values added
    feedback: A grid's sizes multiply. How many candidates would 20 values of each make?
solution: >-
  A grid of $3 \times 3 \times 3 \times 3 = 81$ tries each value 27 times over. A random search draws a new value for
  every candidate.
