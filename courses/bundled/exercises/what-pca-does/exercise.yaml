kind: choices
title: Five components from forty tests
topic: PCA and neural networks
prompt: >-
  You standardise forty blood tests, and keep their first five principal components, which explain 90% of the variance.
  Tick everything that is true.
options:
  - {text: A new patient still needs all forty tests, correct: true}
  - {text: The components would be the same if the diagnoses were shuffled, correct: true}
  - {text: The discarded components could hold the best clue to the diagnosis, correct: true}
  - text: The components are the five tests that vary most
    mistake: PCA taken for selection
    feedback: Each component is a weighted sum of all the columns.
  - text: A classifier on the components keeps 90% of its accuracy
    mistake: variance taken for accuracy
    feedback: The 90% is about the features' spread. PCA knows nothing of the target.
solution: >-
  Components mix all the columns, so no test is saved. They are found without the labels, so the variance that they keep
  need not be the part that predicts.
