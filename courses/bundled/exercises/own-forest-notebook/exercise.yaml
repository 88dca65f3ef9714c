kind: notebook
title: Grow your own forest
topic: Forests, and choosing a model
prompt: |
  Turn single trees into a forest, one step at a time, and score it without setting any rows aside. It follows on from lesson 9.
source: own-forest.ipynb
