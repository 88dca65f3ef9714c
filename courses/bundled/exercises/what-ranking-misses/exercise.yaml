kind: choices
title: One feature at a time
topic: Preparing data
prompt: |
  You rank 40 numeric features by the size of their correlation with the target, and keep the top five. Which of these
  can happen?
options:
  - text: Two of the five say almost the same thing
    correct: true
  - text: A strong feature with a U-shaped effect is dropped
    correct: true
  - text: Two features that help only together are dropped
    correct: true
  - text: A feature with $r = -0.7$ loses its place to one with $r = 0.4$
    mistake: sign taken for strength
    feedback: The ranking is by size. A negative correlation is as useful as a positive one.
  - text: A feature rises up the ranking when its grams are changed to milligrams
    mistake: correlation taken to have units
    feedback: Correlation has no unit. The points follow a line just as closely whatever the axis is marked in.
solution: |
  Ranking scores each feature alone, so it sees neither redundancy nor teamwork, and correlation sees only straight
  lines. Signs and units make no difference to it.
