kind: matching
title: Landmarks of a ROC plot
topic: Thresholds and ROC
prompt: Where does each of these lie on a ROC plot? Points are (false-positive rate, sensitivity).
pairs:
  - left: A threshold above every score
    right: (0, 0)
    feedback: Nobody is flagged. How many finds is that, and how many false alarms?
  - left: A threshold below every score
    right: (1, 1)
    feedback: Everybody is flagged, ill or not.
  - left: A model that is right about everyone
    right: (0, 1)
    feedback: The first number counts false alarms. It is not the specificity.
  - left: Flagging each patient on the toss of a fair coin
    right: (0.5, 0.5)
    feedback: The coin treats the ill and the healthy alike.
distractors: ["(1, 0)"]
solution: >-
  Flagging nobody gives (0, 0), and flagging everybody (1, 1). A coin flags half of each class. The perfect
  model finds everyone with no false alarm, at (0, 1); the one at (1, 0) is wrong about everyone.
