kind: choice
title: Ten million watches
topic: Text, and data at scale
prompt: |
  A model of heart rhythm is trained and tested on ten million smart-watch wearers, nearly all under 50, and scores very well.
  A care home, whose residents are over 80, wants to use it. What is most needed first?
options:
  - text: A test on a few thousand people who are as old as the residents
    correct: true
  - text: Another ten million wearers, to narrow the standard error
    mistake: size taken to cure bias
    feedback: The score is already very precise. Whom does it describe?
  - text: Ten-fold cross-validation in place of the single split
    mistake: cross-validation taken to cure bias
    feedback: Every fold would be drawn from the same young wearers.
  - text: Nothing, as so large a sample must represent everyone
    mistake: large taken for representative
    feedback: A sample represents the people who could get into it, however many of them there are.
solution: |
  More rows reduce chance error, and do nothing about who was left out. Only data from older people can show how the model does
  on them.
