kind: choice
title: The best of sixty
topic: The classification workflow
points: 2
prompt: >-
  A team trains 60 similar models, scores each on the same 100 test rows, and keeps the best, which has 94% accuracy.
  What should it expect on a fresh holdout from the same population?
options:
  - {text: "Probably under 94%, since the winner was partly lucky on those rows", correct: true}
  - text: Almost exactly 94%, since no model was trained on the test rows
    mistake: choosing is free
    feedback: Choosing by the test rows uses them too, even though `fit` never saw them.
  - text: Probably over 94%, since the winner has beaten 59 other models
    mistake: selection as improvement
    feedback: Winning a comparison does not change the model.
  - text: No better than guessing, since the test rows were used 60 times
    mistake: reuse ruins the model
    feedback: Reuse makes the score too hopeful. It does not undo what the model learned.
solution: >-
  Each test score is the model's true accuracy plus some luck, and the highest of 60 tends to include good luck. The luck
  does not carry over to new rows, which is why a holdout is kept locked until the choice is made.
