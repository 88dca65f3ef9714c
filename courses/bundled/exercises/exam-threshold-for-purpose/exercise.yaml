kind: choice
title: A threshold for a first screen
topic: Thresholds and ROC
points: 2
prompt: >-
  A model is the first step in screening for a dangerous but treatable disease. Everyone whom it flags gets a
  cheap, harmless second test, and everyone else goes home. How should its threshold be set?
options:
  - {text: "Low, giving up some specificity for sensitivity", correct: true}
  - text: High, giving up some specificity for sensitivity
    mistake: threshold the wrong way round
    feedback: A high threshold flags fewer patients, so it misses more of the ill.
  - text: High, giving up some sensitivity for specificity
    mistake: guarded against the cheap error
    feedback: Here a false alarm costs one harmless test. What does a miss cost?
  - text: At whichever value gives the model its highest AUC
    mistake: AUC depends on the threshold
    feedback: AUC describes the whole curve, and is the same wherever you set the threshold.
solution: >-
  A miss sends a treatable patient home, while a false alarm is put right by the second test. So flag
  generously, with a low threshold.
