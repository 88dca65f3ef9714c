kind: notebook
title: Build a classifier from scratch
topic: Naive Bayes
prompt: |
  Build a Gaussian naive Bayes classifier with NumPy alone, with the same `fit` and `predict` as scikit-learn's. It follows
  on from lesson 6. scikit-learn cannot be imported here.
source: own-classifier.ipynb
forbid: [sklearn]
