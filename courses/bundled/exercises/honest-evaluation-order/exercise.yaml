kind: ordering
title: Put the evaluation in order
topic: Generalization
prompt: Put these steps in the order that gives an honest estimate of how the final model will do.
items:
  - Set the holdout aside
  - Cross-validate each depth on the remaining rows
  - Choose the depth with the best mean score
  - Refit that depth on all the remaining rows
  - Score the model on the holdout
feedback:
  partly: The holdout must play no part in any choice, and the model that you score must be the finished one.
  wrong: The holdout must play no part in any choice, and the model that you score must be the finished one.
solution: >-
  The holdout goes aside before anything is learned and comes back after everything is decided. In between,
  cross-validation compares the depths, and the winner is refitted so that it learns from every row allowed.
