kind: choice
title: Four scores for one model
topic: Tuning
prompt: >-
  You have six scans from each of 150 patients, and tune a model by searching 200 candidates. It will be used on new
  patients. Which of these is the fairest estimate of how it will do?
options:
  - {text: "The nested score, with each patient kept in one fold in both loops", correct: true}
  - text: The nested score, with the scans shuffled into folds in both loops
    mistake: nesting taken to cure a leak
    feedback: Nesting removes the luck of choosing. Each scored scan would still have others of its patient in training.
  - text: The winner's own score, with each patient kept in one fold of the search
    mistake: winner's score reported
    feedback: Those folds are sound, but the best of 200 scores on them is partly luck.
  - text: The best outer fold's score, with each patient kept in one fold in both loops
    mistake: best fold reported
    feedback: Picking the best fold selects for luck all over again.
solution: >-
  There are two dangers, and each needs its own cure. Grouping stops the model from recognising patients, and nesting
  stops the search from being scored on the rows that chose its winner. Report the mean of the outer folds.
