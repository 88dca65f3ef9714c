kind: choice
title: Ninety-eight per cent accurate
topic: The confusion matrix
prompt: >-
  A disease affects 2% of the people screened. A company says that its model is 98% accurate on them, and
  says nothing else. What does that tell you about how many of the ill it finds?
options:
  - {text: "Nothing, as finding none and finding all both fit", correct: true}
  - text: It finds roughly 98 in every 100
    mistake: accuracy for sensitivity
    feedback: Accuracy counts everyone, and here nearly everyone is healthy.
  - text: It probably finds few, as it can flag hardly anyone
    mistake: assumed the trivial model
    feedback: Calling everyone healthy does score 98%. Is that the only way to make 2 errors in 100?
  - text: It could find anything from half to all
    mistake: half as the baseline
    feedback: The score to beat is that of always naming the commoner class, not that of a coin.
solution: >-
  In 100 people the model makes 2 errors. They may be the 2 ill people, for a sensitivity of 0, or 2 false
  alarms, for a sensitivity of 1. Accuracy cannot tell these apart.
