kind: notebook
title: A screening study, start to finish
topic: Generalization
prompt: |
  Choose a threshold without touching the test rows, test it once, and say how sure you are of the result. It draws on lessons
  10 to 12, and uses the Wisconsin tumours of Wolberg, Street and Mangasarian.
source: screening-study.ipynb
