kind: choice
title: Best of forty
topic: Generalization
prompt: >-
  A student submits 40 similar models and keeps the one with the best test accuracy, 88%. None was fitted to a
  test row. When the holdout opens, that model scores 85%. What is the likeliest reason?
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
  Each test score is true skill plus luck, and taking the highest of 40 favours good luck. The luck does not
  carry over to the holdout, which played no part in the choice.
