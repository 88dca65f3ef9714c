kind: choices
title: What an importance shows
topic: Boosting, and explaining a model
prompt: >-
  In a model for heart disease, "takes a statin" has a high permutation importance on the validation rows, and "weight"
  has one of almost zero. Body mass index is also a feature. Tick everything that follows.
options:
  - {text: The model would do worse if the statin column were scrambled in use, correct: true}
  - {text: The model would do about as well if the weight column were scrambled in use, correct: true}
  - text: Statins have a large effect on the risk of heart disease
    mistake: importance taken for a cause
    feedback: Doctors give statins to people whom they already think are at risk.
  - text: Weight says almost nothing about heart disease
    mistake: low importance taken for no relation
    feedback: Another column may be carrying the same news.
  - text: The model gives a higher risk to those who take a statin
    mistake: importance taken to have a direction
    feedback: Shuffling would cost just as much if it gave them a lower one.
solution: >-
  The importance is the loss from scrambling a column, for this model, and nothing more. It shows neither cause nor
  direction, and body mass index can stand in for weight.
