kind: choice
title: The best classifier
topic: Forests, and choosing a model
prompt: >-
  A random forest beat four other models on a hospital's kidney data. The team now starts on a different
  problem, with different measurements. What should they do?
options:
  - text: Compare several models afresh, since the winner depends on the problem at hand
    correct: true
  - text: Use the forest, since it has been shown to be the strongest of the five
    mistake: one model for every problem
    feedback: It was the strongest on one problem. Its assumptions may not suit the next.
  - text: Use the most flexible model, since it can draw whatever the others can
    mistake: flexible is always better
    feedback: It can also draw the noise. A simpler model wins when its shape is about right.
  - text: Pick any of them, since no free lunch says that they all do equally well
    mistake: no free lunch as no difference
    feedback: They tie only on average over every possible problem. On one real problem they can differ widely.
solution: >-
  No model is best on every problem, and on any one problem some are much better than others. So try a few
  whose assumptions seem plausible, and score them on rows that they were not fitted to.
