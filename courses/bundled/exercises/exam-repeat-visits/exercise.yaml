kind: choice
title: Ten scans a patient
topic: Generalization
points: 2
prompt: >-
  A data set holds ten very similar scans from each of 200 patients. The 2,000 rows are shuffled and split
  70/30. A model scores 97% on the test rows, but 70% on new patients. Which change would make the test score
  honest?
options:
  - {text: Keep all of each patient's scans in the same part, correct: true}
  - text: Keep the share of ill patients the same in both parts
    mistake: stratifying cures leaks
    feedback: Stratifying balances the classes. A test scan would still have near copies in training.
  - text: Average the score over ten folds of shuffled rows
    mistake: cross-validation cures leaks
    feedback: Every fold would have the same flaw, so the mean would be steadier but just as hopeful.
  - text: Move more of the shuffled rows into the test part
    mistake: size cures leaks
    feedback: More test rows reduce chance error. This error is not chance.
solution: >-
  Nearly every test scan has near copies among the training rows, so the model need only recognise the
  patient. Splitting by patient makes the test rows as new as real patients will be.
