kind: matching
title: Name each probability
topic: Naive Bayes
prompt: A model works out whether a patient with a rash has measles. Match each quantity to its name.
pairs:
  - left: The share of all the patients who have measles
    right: Prior
    feedback: This is known before anyone looks at the patient's skin.
  - left: The share of the patients with measles who have a rash
    right: Likelihood
    feedback: Here the class is given, and the symptom is in question.
  - left: The share of the patients with a rash who have measles
    right: Posterior
    feedback: Here the symptom is given, and the class is in question.
  - left: The share of all the patients who have both measles and a rash
    right: Score (joint probability)
    feedback: Nothing is given here. It is the product of two of the others.
solution: >-
  The prior is $P(\text{measles})$ and the likelihood is $P(\text{rash} \mid \text{measles})$. Their product is the
  score, $P(\text{measles and rash})$. Divided by the sum of all classes' scores, that becomes the posterior,
  $P(\text{measles} \mid \text{rash})$.
