kind: choice
title: Best of forty
topic: Generalization
prompt: >-
  A student submits 40 quite different models and keeps the one with the best accuracy on the 100 test rows, 90%.
  The others scored from 73% to 88%, and none was fitted to a test row. On the 2,000 rows of the holdout, drawn at random
  from the same patients, the winner scores 81%. What is the likeliest reason?
options:
  - {text: The winner was partly chosen for its luck on the test rows, correct: true}
  - text: The holdout is made of harder patients than the test rows
    mistake: holdout is harder
    feedback: Both parts are drawn at random from the same patients, so neither is harder by design.
  - text: The model underfits, and needs more depth to suit the holdout
    mistake: underfitting for selection
    feedback: Too simple a model would do about equally badly on both parts.
  - text: The marking is faulty, since unseen rows give an unbiased score
    mistake: choosing is not learning
    feedback: That holds for one model scored once. Were the test rows really unused here?
solution: >-
  Each test score is true skill plus luck. On 100 rows the standard error is about 4 points, so one model would seldom be
  9 points too high, but the best of 40 easily is. On 2,000 rows it is under 1 point, so 81% is near the truth. The luck does not
  carry over to the holdout, which played no part in the choice.
