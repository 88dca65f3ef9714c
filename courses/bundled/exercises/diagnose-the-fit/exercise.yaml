kind: matching
title: Diagnose four models
topic: Generalization
prompt: >-
  Half the patients are ill, and good models for this problem are about 85% accurate. Match each result to its
  likeliest explanation.
pairs:
  - left: Training 100%, cross-validation 72%, in use 72%
    right: Overfitting
    feedback: Compare both its training score and its cross-validated score with what good models reach.
  - left: Training 64%, cross-validation 63%, in use 63%
    right: Underfitting
    feedback: A small gap is not enough. Compare these with what good models reach.
  - left: Training 99%, cross-validation 99%, in use 55%
    right: A leaky column
    feedback: Memorising rows would have shown up in cross-validation. What would fool that too?
  - left: Training 86%, cross-validation 84%, in use 84%
    right: Nothing is wrong
    feedback: Even a sound model does a little better on the rows that it was fitted to.
solution: >-
  An overfitted model beats good models in training and loses to them in cross-validation. An underfitted one loses everywhere.
  A leak is in every fold, so it passes cross-validation and fails only in use.
