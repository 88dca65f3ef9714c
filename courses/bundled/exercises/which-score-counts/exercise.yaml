kind: choice
title: Which score counts?
topic: The classification workflow
prompt: >-
  On a model exercise you submit three models, on time. Their provisional scores are 7, 9 and 8. You press
  **Make final** beside the third. What is your mark when the holdout opens?
options:
  - {text: Whatever the third model earns on the holdout rows, correct: true}
  - text: Whatever the best of the three earns on the holdout rows
    mistake: choosing by the holdout
    feedback: The holdout scores one model only. Choosing among several by it would reward luck.
  - text: The 8 that the third model earned on the hidden test rows
    mistake: provisional for final
    feedback: That score is provisional. You saw it before you chose, so it cannot be the last word.
  - text: Whatever the second model earns on the holdout rows
    mistake: pick overlooked
    feedback: The best provisional score decides only when you have made no pick.
solution: >-
  Your pick is final, and it alone is scored on the holdout. The mark will probably be near 8, and may be above or below it.
