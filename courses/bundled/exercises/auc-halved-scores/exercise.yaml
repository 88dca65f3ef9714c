kind: choice
title: Halve every score
topic: Thresholds and ROC
prompt: >-
  A model's scores run from 0.02 to 0.96, and its AUC is 0.90. A bug halves every score, while the threshold
  stays at 0.5. What happens?
options:
  - {text: "The AUC stays at 0.90, and the sensitivity falls to 0", correct: true}
  - text: The AUC falls to 0.45, and the sensitivity falls to 0
    mistake: AUC depends on the size of scores
    feedback: AUC compares patients in pairs. Does halving change who is ahead in any pair?
  - text: The AUC stays at 0.90, and the sensitivity is unchanged
    mistake: same AUC means same predictions
    feedback: Predictions compare each score with the threshold. Who still reaches 0.5?
  - text: The AUC falls to 0.50, and the sensitivity is halved
    mistake: AUC from predicted classes
    feedback: AUC is worked out from the scores, not from the classes predicted at one threshold.
solution: >-
  Halving keeps the patients in the same order, so the ROC curve and its area are unchanged. But the top score
  is now 0.48, so nobody is flagged. A good AUC does not mean a good threshold.
