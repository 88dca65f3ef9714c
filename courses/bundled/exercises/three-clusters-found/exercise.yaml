kind: choices
title: Three types of asthma?
topic: Without labels
prompt: |
  A team runs k-means with $k = 3$ on patients with asthma, and announces three types of the disease. A critic says that the
  patients form one smooth cloud, which k-means has merely sliced. Tick every finding that would count against the critic.
options:
  - text: The clusters are far better separated than those of a simulated single cloud with the same spreads and correlations
    correct: true
  - text: Much the same clusters appear in another hospital's patients
    mistake: reproducible taken for distinct
    feedback: One long cloud is sliced in the same places every time, too.
  - text: The clusters respond differently to a drug, which was not a feature
    mistake: useful taken for distinct
    feedback: If the response changes smoothly along one cloud, its slices will differ as well.
  - text: The inertia with three clusters is lower than with two
    mistake: lowest inertia taken as best
    feedback: Another centre lowers the inertia whether or not there are groups.
  - text: The clusters have different means on the features that were used
    mistake: circular check
    feedback: k-means made the clusters by pulling those very means apart.
solution: |
  Evidence against one cloud must be something that one cloud would not give, and only the separation is. A repeat in another
  hospital shows that the division is reproducible, and a different response that it may be useful. Both are worth having,
  and both happen with slices of a single cloud. So do a lower inertia and different means.
