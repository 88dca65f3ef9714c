kind: choice
title: Reading a weight
topic: Linear boundaries
prompt: >-
  In a logistic regression on unscaled features, age in years has the weight 0.05, and smoking (1 for yes, 0 for
  no) has the weight 0.5. Which statement follows?
options:
  - {text: Ten more years raise the score by as much as smoking does, correct: true}
  - text: Smoking raises the probability of the disease by 0.5
    mistake: score for probability
    feedback: A weight is added to $z$. What would this claim mean for someone already at a probability of 0.8?
  - text: Smoking matters ten times as much to the model as age does
    mistake: weights compared across units
    feedback: A weight is per unit. Smoking varies by one unit between patients; by how many does age vary?
  - text: Giving up smoking would lower a patient's risk of the disease
    mistake: weight as cause
    feedback: It may well, but a weight shows only what goes with the disease in these rows, not what causes it.
solution: >-
  Ten years add $10 \times 0.05 = 0.5$ to the score, and so does smoking. How far that moves the probability
  depends on where on the S-shaped curve the patient starts.
