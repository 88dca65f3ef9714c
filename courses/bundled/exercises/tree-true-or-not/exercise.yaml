kind: choices
title: What trees can and cannot do
topic: Decision trees
prompt: Which of these are true of a decision tree that is grown greedily, testing one feature at a time?
options:
  - {text: Changing a feature from grams to kilograms leaves its predictions the same, correct: true}
  - {text: Changing a few training rows can give it a different root, correct: true}
  - {text: It can test the same numeric feature twice on one path, correct: true}
  - text: It is the most accurate tree of its depth on the training rows
    mistake: greedy as optimal
    feedback: Each split is chosen without looking ahead to the splits that it makes possible.
  - text: It can draw a diagonal boundary with a single split
    mistake: slanted splits
    feedback: A test of one feature ignores the other. What line does that draw?
  - text: It predicts new patients best when all its leaves are pure
    mistake: purity as the goal
    feedback: The last splits on the way to purity often separate single odd rows.
solution: >-
  A split depends on the order of a feature's values, so units do not matter, and a later split can cut the same
  feature again. Two candidates for the root can be close, so a few rows can swap them. Greedy choices need not add
  up to the best tree, each cut is parallel to an axis, and pure leaves usually mean memorised noise.
