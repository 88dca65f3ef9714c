kind: matching
title: Symptom and remedy
topic: Linear boundaries
prompt: Match each problem with an SVM to the remedy that you would try first.
pairs:
  - left: One feature runs to 400,000 and the rest stay below 10
    right: Standardise the features
    feedback: A margin is a distance. Which feature decides the distances here?
  - left: One class forms a ring around the other, and a linear SVM is no better than guessing
    right: Change to an RBF kernel
    feedback: No setting of a straight line can enclose anything.
  - left: A linear SVM swings its line a long way to get one stray training point right
    right: Lower C
    feedback: The model is paying too much attention to one violation. What sets the price of a violation?
  - left: The features are scaled, but the model misses most patients in a rare class
    right: Balance the class weights
    feedback: Every row costs the same, so the common class decides where the line goes.
distractors: [Raise C, Raise gamma]
solution: >-
  Scaling gives each feature a fair say in the margin. A kernel lets the boundary curve. A lower C makes a
  violation cheaper, so the street stays wide. Class weights make a miss in the rare class cost more. Raising
  C or gamma would make the model follow single rows more closely.
