kind: choices
title: What makes the trees differ?
topic: Forests, and choosing a model
prompt: What makes the trees of a random forest differ from one another?
options:
  - {text: "Each tree gets its own sample of the training rows, drawn with replacement", correct: true}
  - {text: Each split chooses among a random few of the features, correct: true}
  - text: Each tree is fitted to the patients that the tree before it got wrong
    mistake: boosting for a forest
    feedback: That is another method, called boosting. A forest's trees know nothing of each other.
  - text: Each tree gets a separate slice of the rows, shared with no other tree
    mistake: slices for bootstrap samples
    feedback: With 100 trees, each would see 1% of the patients. The trees' samples overlap a great deal.
  - text: Each tree has a few of its training labels changed at random
    mistake: random labels
    feedback: The labels are left alone. Changing them would teach every tree things that are false.
solution: >-
  There are two sources of chance: a bootstrap sample of the rows for each tree, and a random few features
  for each split. Both make the trees err on different patients, which is what lets a vote cancel errors.
