kind: choice
title: A test that few patients get
topic: Preparing data
prompt: |
  In an emergency department, lactate is measured only when a doctor fears that a patient is very ill, so 70% of the
  column is empty. You are predicting admission to intensive care with logistic regression. Which treatment of the
  column keeps the most useful information?
options:
  - text: Fill the gaps with the mean, and add a column that marks them
    correct: true
  - text: Fill the gaps with the mean, which leaves the column's average as it was
    mistake: gaps taken as random
    feedback: The mean comes from the patients who worried a doctor. Everyone else would now look just like them.
  - text: Drop the rows with a gap, so that the model sees only real values
    mistake: dropping incomplete rows
    feedback: You would train on the most worrying 30% alone, and have no way to predict for the rest.
  - text: Drop the column, since most of its values are missing
    mistake: dropping a telling column
    feedback: Think about why a value is missing here, and what that says about the patient.
solution: |
  Whether lactate was measured records a doctor's concern, which is a strong feature in itself. Imputing lets the model
  use the measured values, and a missing indicator keeps what imputing would erase.
