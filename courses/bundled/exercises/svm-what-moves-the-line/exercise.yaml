kind: choices
title: What moves the line?
topic: Linear boundaries
prompt: >-
  A linear SVM with a hard margin separates two classes, and is then fitted again after one change. Which of
  these changes could move its boundary? The features are not rescaled.
options:
  - {text: Removing a point that lies on the edge of the street, correct: true}
  - {text: 'Adding a point inside the street, on its own side of the line', correct: true}
  - text: Removing the point that lies furthest from the street
    mistake: every point pulls the line
    feedback: Was that point stopping the street from being any wider?
  - text: Adding fifty points beyond the street, on their own side of it
    mistake: larger class pushes the line
    feedback: They would move their class's mean, but the margin is not measured from the mean.
solution: >-
  Only the support vectors, on the edges of the street, hold it in place. Removing one may let it widen, and a
  new point inside it forces it to narrow or turn. Points beyond it on their own side make no difference.
