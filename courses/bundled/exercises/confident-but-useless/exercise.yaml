kind: choice
title: A confident rule
topic: Without labels
prompt: |
  At a clinic, the rule {rash} → {fatigue} has a support of 0.12 and a confidence of 0.80. Fatigue is recorded at 80% of all
  visits. What does the rule show?
options:
  - text: Fatigue is no more likely with a rash than without one
    correct: true
  - text: A rash is a strong sign that the patient also has fatigue
    mistake: confidence without lift
    feedback: Compare the confidence with what you would expect of a patient whom you knew nothing about.
  - text: A rash is recorded at 80% of the visits with fatigue
    mistake: rule reversed
    feedback: Confidence starts from the visits that have the left side.
  - text: Fatigue is recorded at 12% of the visits with a rash
    mistake: support for confidence
    feedback: Support is a share of all the visits.
solution: |
  The lift is $0.80 / 0.80 = 1$. Fatigue is as common among visits with a rash as among all visits, so the two are independent.
