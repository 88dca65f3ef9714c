kind: choices
title: Does this need a model?
topic: What learning is
prompt: A hospital has complete records of every past admission. Tick each question that calls for a learned model.
options:
  - {text: "Which of today's patients will be back within 30 days?", correct: true}
  - text: How long did the patient who has just left stay?
    mistake: model for a count
    feedback: Both dates are in the records. Subtract one from the other.
  - text: Which ward had the highest readmission rate last year?
    mistake: model for a count
    feedback: Last year's rates are in the records. Counting gives them exactly.
  - text: Which of today's patients have a body mass index over 30?
    mistake: model for a known rule
    feedback: Body mass index has a formula. A model could only approximate it.
  - text: What was the average stay across two million past admissions?
    mistake: volume for learning
    feedback: An average is still an average, however many rows go into it.
solution: >-
  A model earns its place when the answer is neither in the records nor given by a known rule. That is true of a future
  readmission. The others need a subtraction, a count, a formula and an average.
