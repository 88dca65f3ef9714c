kind: model
title: Malignant or benign?
topic: The classification workflow
prompt: |
  A doctor draws a few cells from a breast lump with a fine needle, and a computer measures their nuclei under the
  microscope. Can those measurements tell a cancer (`malignant`) from a harmless lump (`benign`)? Here are 569 real
  samples. You get half of them to learn from, and your model is judged on the ones that it has never seen.

  This follows on from lesson 4, which shows how to fit a model and why some rows are held out. Cancer is the
  *positive* class: the one that the model looks for.

  **Your task.** Write `train(X, y)`, which returns a fitted model. `y` holds the diagnoses. `X` is a DataFrame of 30
  numbers for each sample, with no gaps: ten properties of the nuclei, such as radius, texture and concavity, each
  given as a `mean`, a standard `error` and a `worst` (the mean of the three largest).

  **Three steps**

  1. Press **Run**. The starter is a decision tree that sees two of the columns and may ask as many questions as it
     likes. It gets every training row right. Do you believe it?
  2. Press **Submit** to try it on hidden rows. Count the cancers that it called benign: these are the false
     negatives, FN in the result's table.
  3. Improve it and submit again. It needs more to go on, and less freedom to memorise.

  **Four goals**

  - **Accuracy:** the share of all samples that you get right. Always saying "benign" already scores 63%.
  - **Sensitivity:** the share of the cancers that you catch. A missed cancer is the costly mistake.
  - **Generalization gap:** how far accuracy on hidden rows is from accuracy on the training rows. Keep it small.
  - **AUC:** given one cancer and one harmless lump, how often the model finds the cancer the more suspicious. A tree
    that has memorised its rows is completely sure of every answer, even the wrong ones, so it does badly here even
    when it has been lucky with the other three.

  **Stuck?** Set `columns = list(X.columns)` and give the tree `min_samples_leaf=15`, and see how far it gets.
  Then try weighing all 30
  measurements at once: make the pipeline's two steps `StandardScaler()` and `LogisticRegression()`.
  The hidden test rows hold only 53 cancers, so each moves sensitivity by about 2%.
  Do not read much into small differences.
data: {sklearn: breast_cancer, positive: malignant}
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: accuracy, at_least: 0.93, points: 2}
  - {metric: sensitivity, at_least: 0.85, points: 2}
  - {metric: generalization_gap, at_most: 0.05, points: 2}
  - {metric: auc, at_least: 0.975, baseline: 0.965, points: 4}
