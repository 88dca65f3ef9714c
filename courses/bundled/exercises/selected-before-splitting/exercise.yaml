kind: choice
title: Twenty genes out of thousands
topic: Preparing data
prompt: |
  A study has 80 patients and 10,000 gene measurements. It picks the 20 genes most correlated with relapse across all 80
  patients. It then cross-validates a model on those 20, and reports 94% accuracy. What should you make of that figure?
options:
  - text: It is too hopeful, as each fold's test rows helped to choose the genes
    correct: true
  - text: It is fair, as cross-validation never fits the model on a fold's test rows
    mistake: selection not seen as learning
    feedback: The classifier did not see those rows. Was it the only step that learned from the labels?
  - text: It is fair, as 20 features are too few for a model to overfit 80 patients
    mistake: counting only the kept features
    feedback: The 20 are the winners of a search through 10,000, and some would match the labels by luck alone.
  - text: It is too gloomy, as 9,980 genes that might have helped were thrown away
    mistake: more features taken as better
    feedback: The question is whether 94% would hold on new patients. Look at which rows each step used.
solution: |
  Choosing features is learning. Done on all the rows, it leaks every fold's labels, and even pure noise can score well.
  Put the selection in a pipeline, so that it is redone inside each fold.
