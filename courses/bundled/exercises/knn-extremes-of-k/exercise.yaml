kind: blanks
title: Turning the dial
topic: Nearest neighbours
prompt: A training set has 70 benign and 31 malignant tumours. Each neighbour has one vote.
text: |
  As $k$ grows from 1 to 25, the boundary usually becomes [[shape]], and one mislabelled row matters [[noise]].
  With $k = 101$, the model predicts [[all]].
blanks:
  shape:
    kind: choice
    options:
      - {text: smoother, correct: true}
      - text: more ragged
        mistake: larger k as more flexible
        feedback: Move a new point a little. How many of 25 voters change, and how often does that swing the vote?
  noise:
    kind: choice
    options:
      - {text: less, correct: true}
      - text: more
        mistake: larger k as more fragile
        feedback: That row does vote more often, but think what share of each vote it holds.
  all:
    kind: choice
    options:
      - {text: benign for every tumour, correct: true}
      - text: benign for about 7 tumours in 10
        mistake: vote as lottery
        feedback: The winner of a vote takes all. Who votes when $k$ is 101?
      - text: the class of the closest tumour
        mistake: nearest for vote
        feedback: The closest tumour has one vote, like every other neighbour.
solution: >-
  A larger vote changes more slowly from place to place, and outvotes a stray row. With $k = 101$ every
  training row votes every time, so benign always wins by 70 to 31.
