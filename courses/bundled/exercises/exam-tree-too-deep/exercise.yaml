kind: choice
title: Mend the tree
topic: Decision trees
points: 2
prompt: >-
  A tree with no limits is right on 100% of its training rows and on 78% of its test rows. Which change is most
  likely to improve it on new patients?
options:
  - {text: Require more training rows in each of the leaves, correct: true}
  - text: Standardise the features before fitting
    mistake: scaling for trees
    feedback: A split depends only on the order of a feature's values, which scaling keeps.
  - text: Let the tree grow several levels deeper
    mistake: deeper as better
    feedback: Its leaves are already pure. What would be left to split?
  - text: Choose splits by entropy in place of Gini
    mistake: measure as a cure for overfitting
    feedback: The two usually agree, and either will go on splitting until every leaf is pure.
solution: >-
  A tree with no limits grows until it has memorised its rows, accidents included. A minimum leaf size stops it from building a leaf around
  one odd patient.
