kind: choice
title: An unusual value
topic: Looking at data
prompt: >-
  You are preparing data for a model of diabetic emergencies. Most glucose values lie between 70 and 200 mg/dL, and the
  upper fence is at 260. One is 610. What is the best next step?
options:
  - {text: "Check it against the laboratory record, and keep it if it is real", correct: true}
  - text: Delete its row, as with any value that lies beyond a fence
    mistake: outlier for error
    feedback: A fence marks values to look at. Very ill patients are the ones that this model is for.
  - text: Replace it with the mean, so that it cannot distort the column
    mistake: smoothing away the signal
    feedback: That would make a patient who may be very ill look ordinary.
  - text: Change it to 61.0, since a decimal point has probably been lost
    mistake: guessing a correction
    feedback: That is possible, but a guess could turn a dangerously high reading into a low one.
solution: >-
  An outlier may be an error or the most important row in the table, and the number alone cannot say which. Glucose can
  reach this level in an emergency, so find out before changing anything.
