kind: matching
title: Name the four outcomes
topic: The confusion matrix
prompt: A model screens for diabetes, which is the positive class. Name each outcome.
pairs:
  - left: A patient with diabetes is flagged
    right: True positive
    feedback: The second word is what the model said. The first is whether it was right.
  - left: A patient with diabetes is cleared
    right: False negative
    feedback: The second word is what the model said, not what the patient has.
  - left: A patient without diabetes is flagged
    right: False positive
    feedback: The second word is what the model said, not what the patient has.
  - left: A patient without diabetes is cleared
    right: True negative
    feedback: '"True" means that the model was right, not that the patient is ill.'
solution: >-
  Flagged is positive and cleared is negative. Put "true" in front where the model was right, and "false"
  where it was wrong.
