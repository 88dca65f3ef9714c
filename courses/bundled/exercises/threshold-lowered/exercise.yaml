kind: choices
title: Lower the threshold
topic: Thresholds and ROC
prompt: >-
  You lower a model's threshold from 0.5 to 0.2, and score the same patients again. Several of each class
  have scores between the two. Which of these go **up**?
options:
  - {text: The number of true positives, correct: true}
  - {text: The number of false positives, correct: true}
  - {text: The number of patients who are flagged, correct: true}
  - text: The number of false negatives
    mistake: threshold the wrong way round
    feedback: A lower bar is easier to reach, so fewer patients are predicted negative.
  - text: The number of true negatives
    mistake: a threshold improves both classes
    feedback: Nobody moves from flagged to cleared when the threshold falls.
  - text: The number of patients who are actually ill
    mistake: predicted for actual
    feedback: The threshold changes what the model says, not what the patients have.
solution: >-
  Everyone who scores from 0.2 up to 0.5 moves from cleared to flagged. The ill among them become true
  positives, and the healthy become false positives.
