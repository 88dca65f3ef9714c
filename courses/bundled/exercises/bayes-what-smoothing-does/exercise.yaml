kind: choices
title: What smoothing does
topic: Naive Bayes
prompt: Which of these are true of add-one smoothing of the likelihoods?
options:
  - {text: It stops one zero count from ruling out a class, correct: true}
  - {text: It matters more for a class with few training rows, correct: true}
  - text: It changes only the likelihoods whose count was zero
    mistake: smoothing only the zeros
    feedback: A feature's likelihoods must still add up to 1 in each class, so the zero's gain comes from somewhere.
  - text: It corrects for features that depend on each other
    mistake: smoothing as a cure for dependence
    feedback: Each feature is still counted on its own, and the likelihoods are still multiplied.
  - text: It makes a rare class as likely as a common one
    mistake: smoothing as balancing
    feedback: How common a class is belongs to the prior, which this leaves alone.
solution: >-
  Adding one to every count pulls all the likelihoods a little towards equal shares, and lifts zeros above zero.
  One extra row is a lot among 5 and nothing among 5,000. The priors and the independence assumption are untouched.
