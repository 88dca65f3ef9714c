kind: choices
title: Which columns leak?
topic: Generalization
prompt: >-
  A model is to predict, **at the moment of admission**, who will need intensive care during their stay. It is
  trained on the records of finished stays. Which of these columns would leak?
options:
  - {text: Hours on a ventilator during this stay, correct: true}
  - {text: The total bill for this stay, correct: true}
  - {text: The ward from which the patient was discharged, correct: true}
  - {text: The number of blood tests during this stay, correct: true}
  - text: Oxygen saturation in the ambulance
    mistake: strong for leaky
    feedback: That may be a strong clue, but it is known at admission. A leak is a matter of timing.
  - text: Days in intensive care during earlier stays
    mistake: history for leak
    feedback: That sounds like the target, but it was over before this admission began.
  - text: The day of the week of the admission
    mistake: useless for leaky
    feedback: It may be of little use, but it is known in time and gives nothing away.
solution: >-
  Ask of each column whether its value is known at admission. Ventilator hours, the bill, the last ward and the tests are filled in
  later, and are partly results of the very thing being predicted.
