kind: choice
title: The first step
prompt: Which comes first?
options:
  - {text: Splitting the rows, correct: true}
  - {text: Training}
  - {text: Scoring}
solution: Rows are set aside before anything is learnt.
