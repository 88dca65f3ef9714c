kind: choice
title: The same question twice
topic: Naive Bayes
prompt: >-
  Fever is commoner with flu than with a cold. By accident, the fever column is copied, and a naive Bayes model
  is trained with both copies. What happens to its probability of flu for a patient with a fever?
options:
  - {text: 'It rises, because the fever counts as two pieces of evidence', correct: true}
  - text: It stays the same, because the copy holds no new information
    mistake: model notices duplicates
    feedback: The copy does hold nothing new. But does the model ever compare one column with another?
  - text: It falls, because the score is multiplied by one more fraction
    mistake: score for posterior
    feedback: Both classes' scores shrink. The posterior depends on which shrinks more.
  - text: It stays the same, because both classes get the extra factor
    mistake: factors cancel
    feedback: They would cancel if they were equal. Is the likelihood of fever the same in both classes?
solution: >-
  Suppose the likelihoods of fever are 0.8 and 0.2, with equal priors. One copy gives $0.8 / (0.8 + 0.2) = 0.8$.
  Two give $0.64 / (0.64 + 0.04) = 0.94$. The model is surer, with no more reason to be.
