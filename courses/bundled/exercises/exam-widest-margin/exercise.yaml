kind: choice
title: Which line does the SVM draw?
topic: Linear boundaries
points: 2
generator: boundaries.widest_margin
