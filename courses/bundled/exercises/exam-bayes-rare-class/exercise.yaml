kind: choice
title: A typical symptom
topic: Naive Bayes
points: 2
prompt: >-
  At a clinic, 1% of patients have a certain disease. A symptom shows in 90% of those who have it, and in 10% of
  those who do not. What does naive Bayes predict for a patient with the symptom, and why?
options:
  - {text: 'No disease: the small prior outweighs the larger likelihood', correct: true}
  - text: 'Disease: the probability that this patient has it is 90%'
    mistake: likelihood for posterior
    feedback: That is the probability of the symptom given the disease. The question runs the other way.
  - text: 'Disease: the symptom is nine times as likely with it as without'
    mistake: left out the prior
    feedback: The likelihoods are only one factor of each score.
  - text: 'No disease: the model always predicts the commoner class'
    mistake: prior always wins
    feedback: Strong enough evidence can overturn any prior above zero. Work out both scores.
solution: >-
  The scores are $0.01 \times 0.9 = 0.009$ with the disease and $0.99 \times 0.1 = 0.099$ without, so the posterior
  is $0.009 / 0.108$, about 8%. The symptom has raised it from 1%, but not past a half.
