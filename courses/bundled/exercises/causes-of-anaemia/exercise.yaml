kind: model
title: Three causes of anaemia
topic: The classification workflow
prompt: |
  Anaemia, too little haemoglobin in the blood, has several causes, and they are treated differently. From a patient's
  age and blood results, predict the `cause`: lack of `iron`, long-standing `inflammation`, or lack of `vitamin` B12.
  The patients are simulated, and simpler than real ones.

  Write `train(X, y)`, which returns a fitted model. `X` is a DataFrame of these columns, with no gaps, and `y` holds
  the causes.

  | Column | Meaning |
  |---|---|
  | `age` | Years |
  | `haemoglobin` | The protein that carries oxygen, g/dL |
  | `mcv` | Mean volume of a red cell, fL |
  | `rdw` | How much red cells vary in size, % |
  | `ferritin` | A measure of stored iron, µg/L |
  | `crp` | C-reactive protein, a marker of inflammation, mg/L |
  | `b12` | Vitamin B12, ng/L |
  | `platelets` | Thousands per µL |

  The starter is the lesson's look-up classifier. **Run** it, and it looks perfect. Before you believe that, set some
  rows aside with `train_test_split` and check its predictions for those. Then replace it with a model that can cope with a patient
  it has never met. The columns are on very different scales, which matters to some models.

  With three classes, sensitivity is worked out for each cause in turn, and the three are averaged.
data:
  generator: anaemia.causes
  target: cause
  credit: Simulated patients. Not for clinical use.
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: accuracy, at_least: 0.86, points: 5}
  - {metric: sensitivity, at_least: 0.84, points: 2}
  - {metric: generalization_gap, at_most: 0.07, points: 3}
