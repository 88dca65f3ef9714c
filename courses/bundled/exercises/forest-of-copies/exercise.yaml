kind: choice
title: A forest without chance
topic: Forests, and choosing a model
prompt: >-
  A student grows 200 trees, giving every tree all the training rows and every split all the features. No two
  candidate splits ever tie. How does their vote do on new patients?
options:
  - text: The same as one tree, as all 200 of them cast the same vote every time
    correct: true
  - text: Better than one tree, as 200 votes cancel each other's errors
    mistake: votes without variety
    feedback: Errors cancel only if the trees make different ones. What would make these trees differ?
  - text: Worse than one tree, as 200 trees overfit 200 times as much
    mistake: more trees overfit
    feedback: Each tree is grown by itself, so adding one does not make any other cling closer to the data.
  - text: Better than a random forest, as every tree has more to learn from
    mistake: strong trees for varied trees
    feedback: Each tree may be a little better than one of a forest's, but a vote gains from disagreement.
solution: >-
  The same rows and the same greedy rule give the same tree every time. The vote is always 200 to 0, so the
  forest is one tree at 200 times the cost.
