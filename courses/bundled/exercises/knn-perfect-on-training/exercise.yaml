kind: choice
title: A perfect score
topic: Nearest neighbours
prompt: >-
  With $k = 1$, a k-NN model gets every one of its 400 training rows right. No two rows have the same
  features. What does that tell you about how it will do on new patients?
options:
  - text: Nothing yet, because each training row was its own nearest neighbour
    correct: true
  - text: It should do fairly well, because 400 rows are hard to get right by luck
    mistake: training score for test score
    feedback: It was not luck. Ask which stored row is closest when the model is given a training row.
  - text: It is likely to do badly, because this score suggests that the labels are noisy
    mistake: perfect training score as proof of failure
    feedback: It might, but would the training score be any lower on clean, well separated classes?
  - text: It will probably beat a larger $k$, because those tend to err even in training
    mistake: choosing k on training rows
    feedback: A larger $k$ outvotes odd rows. That costs training accuracy and often helps with new patients.
solution: >-
  Each training row is at distance 0 from itself, so $k = 1$ hands back its own label. The score would be
  100% even if the labels had been drawn from a hat. Only rows that the model has not stored can test it.
