kind: ordering
title: From raw rows to a prediction
topic: Nearest neighbours
prompt: Put the steps of a k-NN prediction on standardised features in order.
items:
  - Work out each feature's mean and standard deviation from the training rows
  - Standardise the training rows and the new patient
  - Measure the distance from the new patient to each training row
  - Keep the $k$ rows with the smallest distances
  - Count the labels, and predict the commonest
solution: >-
  Each step needs the one before. Scaling comes first because it changes the distances, and the labels play no
  part until the neighbours have been found.
