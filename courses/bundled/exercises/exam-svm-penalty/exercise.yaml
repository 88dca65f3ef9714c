kind: choice
title: Changing the penalty
topic: Linear boundaries
points: 2
prompt: Two classes overlap a little. You refit a linear SVM with C lowered from 100 to 0.01. What should you expect?
options:
  - {text: 'A wider street, with more training points inside it', correct: true}
  - text: A narrower street, with fewer training points inside it
    mistake: C reversed
    feedback: C is the price of a violation. What does the model do when violations become cheap?
  - text: A wider street, with fewer training points inside it
    mistake: width without cost
    feedback: The points stay where they are. What must a wider street cover?
  - text: The same street, with a boundary that bends less often
    mistake: C for kernel
    feedback: A linear SVM's boundary is straight at every C.
solution: >-
  The SVM trades the width of the street against the cost of points inside it or beyond it on the wrong side.
  A low C makes those cheap, so it accepts more of them in return for width.
