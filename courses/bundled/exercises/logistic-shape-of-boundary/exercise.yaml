kind: blanks
title: Curve and boundary
topic: Linear boundaries
prompt: A logistic regression has two features and predicts positive when the probability is above 0.5.
text: |
  On a plot of the two features, its boundary is [[shape]].
  If you double the intercept and both weights, the boundary [[moves]], and the band of doubt [[band]].
blanks:
  shape:
    kind: choice
    options:
      - {text: a straight line, correct: true}
      - text: an S-shaped curve
        mistake: logistic curve for boundary
        feedback: The S is probability plotted against the score. The boundary is the set of points with $z = 0$.
  moves:
    kind: choice
    options:
      - {text: stays where it is, correct: true}
      - text: becomes twice as steep
        mistake: larger weights tilt the boundary
        feedback: Take a point with $z = 0$. What is its score after the doubling?
  band:
    kind: choice
    options:
      - {text: gets narrower, correct: true}
      - text: gets wider
        mistake: larger weights as more doubt
        feedback: A patient whose score was 1 now scores 2. Is the model more sure of them, or less?
      - text: keeps its width
        mistake: same boundary as same model
        feedback: The probability depends on the size of the score as well as on its sign.
solution: >-
  The boundary is $b + w_1 x_1 + w_2 x_2 = 0$, a straight line. Doubling every score leaves zeros at zero, and
  moves every other probability further from 0.5, so the band is half as wide.
