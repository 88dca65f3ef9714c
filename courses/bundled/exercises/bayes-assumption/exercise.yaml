kind: choice
title: What is naive about it?
topic: Naive Bayes
prompt: A naive Bayes model tells flu from a cold, using fever and cough. What does it assume?
options:
  - text: Among patients with the same illness, fever says nothing about cough
    correct: true
  - text: Among all the patients taken together, fever says nothing about cough
    mistake: independence for conditional independence
    feedback: Think of the casino. One loss made another more likely, yet multiplying was exactly right.
  - text: Before any symptom is known, flu and a cold are equally likely
    mistake: equal priors assumed
    feedback: The priors are counted from the training rows, and can be as uneven as the classes are.
  - text: In deciding between the illnesses, fever and cough count equally
    mistake: equal weights assumed
    feedback: A symptom counts for more when its likelihood differs more between the classes.
solution: >-
  The assumption is conditional independence: within each class, the features are independent. Over all patients,
  fever and cough can still go together, because the same illness brings on both.
