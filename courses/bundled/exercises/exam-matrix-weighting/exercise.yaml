kind: choices
title: Weighting the rare class
topic: The confusion matrix
points: 2
prompt: >-
  Three patients in a hundred are ill, and ill is positive. You refit a logistic regression with
  `class_weight="balanced"`, and it now flags many more patients. Which of these should you expect to
  **rise**?
options:
  - {text: Sensitivity, correct: true}
  - {text: The false-positive rate, correct: true}
  - {text: The number of true positives, correct: true}
  - {text: The mean predicted probability of illness, correct: true}
  - text: Specificity
    mistake: specificity for false-positive rate
    feedback: Some of the newly flagged are healthy, so fewer healthy people are cleared.
  - text: Accuracy
    mistake: more useful means more accurate
    feedback: The healthy far outnumber the ill, so the new false alarms outnumber the new finds.
  - text: The number of false negatives
    mistake: swapped the two errors
    feedback: A false negative is an ill patient who is cleared, and fewer patients are now cleared.
solution: >-
  Flagging more patients turns false negatives into true positives, and true negatives into false positives.
  Sensitivity and the false-positive rate rise. The weights do it by raising the predicted probabilities.
  Specificity falls, and with a rare disease so does accuracy.
