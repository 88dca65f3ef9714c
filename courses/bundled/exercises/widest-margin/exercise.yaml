kind: choice
title: Which line does the SVM draw?
topic: Linear boundaries
generator: boundaries.widest_margin
