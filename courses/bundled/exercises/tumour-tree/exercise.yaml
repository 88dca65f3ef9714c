kind: model
title: A tree for tumours
topic: Decision trees
prompt: |
  Write `train(X, y)`, which returns a fitted decision tree that tells malignant tumours from benign ones. The
  tumours are simulated. Their columns are like those of the Wisconsin data, but the patterns are invented.

  | Column | Meaning |
  |---|---|
  | `radius` | Mean size of the cell nuclei in the image |
  | `texture` | How much their shade of grey varies |
  | `smoothness` | How much the radius varies locally |
  | `concavity` | How deep the dents in their outlines are |
  | `symmetry` | How far they are from symmetrical |
  | `age` | The patient's age in years |

  `y` is `malignant` (the positive class) or `benign`.

  Some tumours look like the other class, and the starter grows a leaf for every one of them. Set some training
  rows aside, and use them to find a tree that is large enough to catch the pattern and no larger. Then print it
  with `export_text`: which columns does it really need?
data:
  generator: diagnostic_cohorts.tumours
  target: diagnosis
  positive: malignant
  credit: Simulated tumours, for teaching only.
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: accuracy, at_least: 0.87, baseline: 0.8, points: 4}
  - {metric: sensitivity, at_least: 0.78, baseline: 0.65, points: 3}
  - {metric: generalization_gap, at_most: 0.05, points: 3}
