kind: matching
title: Bias, variance or noise?
topic: Regularisation
prompt: Four teams look into the errors of their models. Match each finding to the source of error that it shows.
pairs:
  - left: Refitted to another sample of patients, the model gives very different predictions
    right: Variance
    feedback: Does this error stay the same from one sample to the next?
  - left: Whichever sample it is fitted to, the model predicts too low for the oldest patients
    right: Bias
    feedback: A fresh sample does not change this error.
  - left: Patients with exactly the same features have different outcomes
    right: Noise
    feedback: Could any model of these features tell such patients apart?
  - left: Ten times as many training rows cut the test error by half
    right: Variance
    feedback: Which of the three can more rows of the same kind reduce?
solution: >-
  Variance depends on the sample, so it shows between refits and shrinks with more rows. Bias is shared by every
  refit. Noise is what the features cannot tell.
