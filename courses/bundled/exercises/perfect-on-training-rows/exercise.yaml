kind: choice
title: A perfect score
topic: The classification workflow
prompt: A classmate's model is right on 100% of the rows that it was trained on. What does that tell you about new patients?
options:
  - {text: "It has not been tested, because storing the rows would score the same", correct: true}
  - text: It will probably do well, because it seems to have found the true rule
    mistake: training score for test score
    feedback: A look-up table can also be perfect on its own rows, and it finds no rule at all.
  - text: It is likely to do poorly, because a perfect score suggests memorising
    mistake: perfect means overfitted
    feedback: It may have, but some problems really are easy. This score cannot tell the two apart.
  - text: It depends on the size, because thousands of rows cannot be memorised
    mistake: size cures memorising
    feedback: A computer can store thousands of rows as easily as ten.
solution: >-
  A model that has found a real pattern and one that has only memorised can both be perfect on their training rows. Only
  rows that the model has never seen can tell them apart.
