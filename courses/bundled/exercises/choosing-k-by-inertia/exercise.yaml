kind: choice
title: How many clusters?
topic: Without labels
prompt: |
  You run k-means on 500 patients with several values of $k$.

  | k | 1 | 2 | 3 | 4 | 5 | 6 | 7 |
  |---|---|---|---|---|---|---|---|
  | Inertia | 2000 | 1350 | 820 | 340 | 310 | 285 | 265 |

  Which $k$ do these figures best support?
shuffle: false
options:
  - text: "2"
    mistake: largest fall for the elbow
    feedback: The first fall is nearly always the largest. Are further centres still buying a lot?
  - text: "4"
    correct: true
  - text: "5"
    mistake: one past the elbow
    feedback: Look at how little the fifth centre buys.
  - text: "7"
    mistake: lowest inertia taken as best
    feedback: More centres always allow a lower inertia. With 500 of them it would be zero.
solution: |
  The second, third and fourth centres each cut the inertia by several hundred, and later ones by 30 or less. The elbow is
  at 4.
