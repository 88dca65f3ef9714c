kind: choices
title: Choose the columns
topic: What learning is
prompt: >-
  A clinic wants to predict, **on the day of booking**, whether a patient will miss the appointment. Its table of past
  appointments has these columns. Tick each one that can sensibly be a feature.
options:
  - {text: Days between booking and appointment, correct: true}
  - {text: Appointments missed in the year before booking, correct: true}
  - {text: Distance from home to the clinic, correct: true}
  - text: Minutes spent in the waiting room
    mistake: feature from the future
    feedback: Waiting time is known only after the patient has turned up.
  - text: Whether a letter about non-attendance followed
    mistake: feature from the future
    feedback: The letter is a result of missing the appointment, so it does not exist on the day of booking.
  - text: The booking's randomly assigned reference number
    mistake: id or target as a feature
    feedback: A random reference names the row and says nothing about the patient.
solution: >-
  A feature must be known when the prediction is made, and must say something about the case. The wait until the
  appointment, earlier misses and distance pass both tests. Waiting time and the letter come too late, and the
  reference number carries no information.
