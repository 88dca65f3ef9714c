kind: matching
title: Which rate answers the question?
topic: The confusion matrix
prompt: Match each question about a screening model to the rate that answers it.
pairs:
  - left: I have been flagged. How likely am I to be ill?
    right: Precision
    feedback: This person knows the prediction and not the truth. Which rate starts from the flagged?
  - left: If I am ill, how likely is the model to notice?
    right: Sensitivity
    feedback: Start from the people who are actually ill.
  - left: If I am healthy, how likely am I to be cleared?
    right: Specificity
    feedback: Start from the people who are actually healthy, and count those whom the model gets right.
  - left: If I am healthy, how likely am I to be called back?
    right: False-positive rate
    feedback: Start from the people who are actually healthy, and count those whom the model gets wrong.
distractors: [Accuracy]
solution: >-
  What the speaker already knows is the denominator. The flagged give precision, and the ill sensitivity. The
  healthy give specificity if you count those cleared, and the false-positive rate if you count the rest.
