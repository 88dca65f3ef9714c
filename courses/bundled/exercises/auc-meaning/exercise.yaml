kind: choice
title: What an AUC says
topic: Thresholds and ROC
prompt: A model for sepsis has an AUC of 0.85. What does that mean?
options:
  - {text: A random septic patient outscores a random stable one 85% of the time, correct: true}
  - text: At a threshold of 0.5, the model is right about 85% of all the patients
    mistake: AUC for accuracy
    feedback: Accuracy belongs to one threshold. AUC is worked out without choosing any.
  - text: At its best threshold, the model finds 85% of the patients with sepsis
    mistake: AUC for sensitivity
    feedback: Any model finds all of them if the threshold is low enough. AUC sums up the whole curve.
  - text: A patient whom the model flags has an 85% chance of having sepsis
    mistake: AUC for precision
    feedback: That is precision, which changes with the threshold and with how common sepsis is.
solution: >-
  AUC is the share of pairs, one positive patient and one negative, that the scores put in the right order.
  It describes the ranking, and no single threshold.
