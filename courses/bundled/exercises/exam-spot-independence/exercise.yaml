kind: choice
title: Independent or not?
topic: Probability
points: 2
prompt: In a clinic, 20% of the patients smoke and 30% have hay fever. Which finding would show that the two are independent?
options:
  - {text: 30% of the smokers have hay fever., correct: true}
  - text: None of the smokers has hay fever.
    mistake: exclusive for independent
    feedback: Then knowing that someone smokes would tell you a great deal about hay fever.
  - text: 50% of the smokers have hay fever.
    mistake: even odds for independent
    feedback: Compare that with the share among all patients.
  - text: 6% of the smokers have hay fever.
    mistake: joint for conditional
    feedback: The product of the two probabilities is a share of all the patients, not of the smokers.
solution: Independence means that the condition changes nothing, so P(hay fever | smoker) = P(hay fever) = 0.3.
