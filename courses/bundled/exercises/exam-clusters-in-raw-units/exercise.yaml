kind: choice
title: Clusters in raw units
topic: Without labels
points: 2
prompt: |
  You run k-means on two features as they stand: daily steps, from 1,000 to 15,000, and hours of sleep, from 4 to 10. What
  will the clusters be like?
options:
  - text: Bands of step count, as its differences are so much larger
    correct: true
  - text: Bands of sleep, as its values are packed more tightly
    mistake: small range taken to dominate
    feedback: Compare what six hours and what 500 steps each add to a squared distance.
  - text: Shaped equally by both, as each is one of two features
    mistake: units taken not to matter
    feedback: Distance adds up raw differences, and knows nothing of their units.
  - text: Shaped by whichever of the two says more about health
    mistake: clustering taken to have a target
    feedback: k-means has no target, so it cannot know which feature matters.
solution: |
  Differences in steps run to thousands and differences in sleep to six at most, so steps decide almost every distance. Scale
  both features first.
