kind: matching
title: A method for each question
topic: Without labels
prompt: Match each question to the method that suits it best.
pairs:
  - left: Do our patients with back pain fall into a few types?
    right: k-means
    feedback: You want groups of similar rows, and nobody has named them yet.
  - left: Which medicines tend to be prescribed together?
    right: Association rules
    feedback: Each patient has a set of items, and the question is about the items.
  - left: Which of today's pulse readings is far from the usual?
    right: MADs from the median
    feedback: This is about odd values in a single column.
  - left: Whose height and weight are each ordinary, but odd together?
    right: Distance to the nearest neighbour
    feedback: No single column will reveal this patient.
  - left: Given past patients' outcomes, will this one relapse?
    right: A supervised classifier
    feedback: Is there a target here?
solution: |
  Finding types is clustering, and finding items that go together is association. One odd value shows against the median, and
  an odd combination only by its distance from other rows. Known outcomes are labels, so the last task is supervised.
