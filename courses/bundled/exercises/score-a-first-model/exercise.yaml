kind: blanks
title: Score a model
topic: The classification workflow
prompt: >-
  A model gets 392 of its 400 training rows right. The test set has 40 ill patients, of whom it calls 24 ill, and
  160 healthy patients, of whom it calls 152 healthy. Ill is the positive class. Give each answer as a percentage.
text: |
  On the test set its accuracy is [[accuracy]] and its sensitivity is [[sensitivity]]. Its generalization gap is [[gap]].
blanks:
  accuracy:
    kind: number
    answer: 88
    decimals: 0
    unit: "%"
    name: accuracy
    responses:
      - {value: 98, mistake: training score for test score, feedback: That is its accuracy on the training rows.}
      - {value: 77.5, mistake: classes averaged, feedback: "Count every right answer, and divide by all the test rows."}
  sensitivity:
    kind: number
    answer: 60
    decimals: 0
    unit: "%"
    responses:
      - {value: 12, mistake: joint for conditional, feedback: Divide by the patients who are actually ill.}
      - {value: 75, mistake: reversed condition, feedback: "Start from those who are ill, not those who are predicted ill."}
      - {value: 95, mistake: wrong positive class, feedback: That is the share of healthy patients that it gets right.}
  gap: {kind: number, answer: 10, decimals: 0, unit: "%", follows: abs(98 - accuracy)}
solution: >-
  Test accuracy is (24 + 152) / 200 = 88%. Sensitivity is 24 / 40 = 60%. Training accuracy is 392 / 400 = 98%, so the
  gap is 98% − 88% = 10%.
