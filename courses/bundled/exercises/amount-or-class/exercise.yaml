kind: choices
title: Which are regression?
topic: Regression
prompt: Which of these are regression tasks?
options:
  - text: Predicting a baby's birth weight from a scan
    correct: true
  - text: Predicting an operation's length from its type and the surgeon's name
    correct: true
  - text: Predicting the days until a wound heals, with a decision tree
    correct: true
  - text: Predicting which of wards 1 to 8 a patient will be sent to
    mistake: code taken for an amount
    feedback: The wards' numbers are names. Ward 4 is not halfway between wards 3 and 5.
  - text: Predicting who has diabetes from their glucose level and weight
    mistake: features taken for the target
    feedback: The features are amounts, but it is the target that decides the kind of task.
  - text: Predicting whether a wound will heal, by logistic regression
    mistake: misled by a model's name
    feedback: Despite its name, logistic regression chooses between classes.
solution: |
  A weight and a length of time are amounts, whatever the features or the model. A ward, a diagnosis and "healed or not" are classes.
