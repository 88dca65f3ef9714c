kind: model
title: Read handwritten digits
topic: PCA and neural networks
prompt: |
  Train a small network to read the handwritten digits of lesson 22. `X` is a NumPy array of shape (pictures, 8, 8), with
  values from 0 to 255, and `y` holds the digits.

  Write `train(X, y)`, and return a fitted model. The starter lays each picture out as a row, and feeds it to a network that
  learns almost nothing. There are two things wrong with it, and the lesson met both. When it works, see whether nearest
  neighbours on a few principal components can match it.
data:
  file: datasets/digits.npz
  target: digit
  task: multiclass
  credit: >-
    Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak, UCI repository (CC BY 4.0), from
    scikit-learn's copy. The values have been rescaled.
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: accuracy, at_least: 0.93, baseline: 0.6, points: 10}
