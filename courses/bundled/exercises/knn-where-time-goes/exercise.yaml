kind: choice
title: Ten times the patients
topic: Nearest neighbours
prompt: >-
  A k-NN model measures the distance to every stored row. Its training set grows from 10,000 patients to
  100,000, and $k$ stays at 5. What happens to the work of predicting for one new patient?
options:
  - {text: 'It grows about tenfold, with the number of distances', correct: true}
  - text: It stays the same, since only five neighbours vote
    mistake: only k distances
    feedback: How does the model find out which five are nearest?
  - text: It stays the same, since the work was done in training
    mistake: work done in training
    feedback: The distances are to the new patient, who was unknown at training time.
  - text: It grows about a hundredfold, with the number of pairs
    mistake: all pairs compared
    feedback: The stored patients need not be compared with each other.
solution: >-
  One prediction needs one distance for each stored row: 100,000 in place of 10,000. Training only stores the rows.
