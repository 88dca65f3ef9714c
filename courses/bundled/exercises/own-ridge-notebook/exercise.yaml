kind: notebook
title: Fit and tune ridge by hand
topic: Tuning
prompt: |
  Fit ridge regression by gradient descent, and choose its penalty by your own cross-validation. It draws on lessons 15 to 17.
  scikit-learn cannot be imported here.
source: own-ridge.ipynb
forbid: [sklearn]
