kind: choices
title: Three types of asthma?
topic: Without labels
prompt: |
  A team runs k-means with $k = 3$ on patients with asthma, and announces three types of the disease. Which of these findings
  would be real evidence for the claim?
options:
  - text: Much the same clusters appear in another hospital's patients
    correct: true
  - text: The clusters respond differently to a drug, which was not a feature
    correct: true
  - text: The algorithm finished, with every patient in one of three clusters
    mistake: output taken for evidence
    feedback: k-means does that on any data, even an even spread of points.
  - text: The inertia with three clusters is lower than with two
    mistake: lowest inertia taken as best
    feedback: Another centre lowers the inertia whether or not there are groups.
  - text: The clusters have different means on the features that were used
    mistake: circular check
    feedback: k-means made the clusters by pulling those very means apart.
solution: |
  Evidence must be something that could have turned out otherwise, such as a repeat in fresh data or a difference in something
  that the algorithm never saw. The other three happen on data with no groups at all.
