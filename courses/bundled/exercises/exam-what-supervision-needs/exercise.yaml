kind: choice
title: What is missing?
topic: What learning is
points: 2
prompt: >-
  A hospital has 50,000 chest X-rays and nothing else. It wants to use supervised learning to detect pneumonia.
  What must it add?
options:
  - {text: "For each training image, whether that patient had pneumonia", correct: true}
  - text: For each sign of pneumonia, a written rule that recognises it
    mistake: rules for labels
    feedback: Finding the rule is the learning algorithm's job.
  - text: For each prediction, a doctor who watches and approves it
    mistake: supervision as oversight
    feedback: Oversight may be wise, but "supervised" describes the training data.
  - text: Many more images, so that the two groups emerge by themselves
    mistake: clusters for classes
    feedback: Groups found in that way are unsupervised, and need not have anything to do with pneumonia.
solution: Supervised learning needs examples with known answers. The images are the features, and the labels are missing.
