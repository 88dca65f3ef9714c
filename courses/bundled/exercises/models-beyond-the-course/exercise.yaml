kind: matching
title: Match the data to the model
topic: Forests, and choosing a model
prompt: Match each task to the family of models that was designed for it.
pairs:
  - left: Find disease in 100,000 labelled photographs of the retina
    right: Neural network
    feedback: No single pixel means much. Which family builds its own features from raw input?
  - left: Infer the stage of sleep, minute by minute, from a wristband's readings
    right: Hidden Markov model
    feedback: The stage is never seen directly, and each minute depends on the one before.
  - left: Reason from an expert's diagram of which conditions cause which symptoms
    right: Bayesian network
    feedback: Look for the family whose arrows say what depends on what.
  - left: Give nurses three yes-or-no questions that fit on a card
    right: Shallow decision tree
    feedback: The nurses must be able to follow the whole model by eye.
distractors: [Random forest]
solution: >-
  Neural networks learn features from raw images. A hidden Markov model follows an unseen state through
  time. A Bayesian network is a diagram of what depends on what. Only a shallow tree fits on a card: a forest
  would need a hundred cards.
