kind: choice
title: Ten times the trees
topic: Boosting, and explaining a model
prompt: >-
  On noisy data, a random forest and a boosted model each do their best with about 200 trees. You give both 2,000, with
  no early stopping, and change nothing else. What should you expect of their validation scores?
options:
  - {text: "The forest's stays about the same, and the boosted model's falls", correct: true}
  - text: The boosted model's stays about the same, and the forest's falls
    mistake: forest and boosting swapped
    feedback: Which of the two fits each new tree to the errors that remain on the training rows?
  - text: Both fall, as each model now has ten times as many leaves
    mistake: more trees overfit
    feedback: Averaging more independent trees only makes the average steadier.
  - text: Both stay about the same, as the new trees' errors cancel
    mistake: boosting taken for a vote
    feedback: Boosted trees are not independent voters. What is left for the later ones to fit?
solution: >-
  A forest's new trees are more draws of the same kind, so its average settles. Boosting's new trees keep cutting the
  training residuals, which by then are mostly noise.
