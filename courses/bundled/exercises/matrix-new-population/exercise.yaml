kind: blanks
title: From the clinic to the high street
topic: The confusion matrix
prompt: >-
  A test has a sensitivity of 0.9 and a specificity of 0.9. In a specialist clinic, where half the patients
  are ill, its precision is 0.9 too. It is now offered to 1,000 members of the public, of whom 20 are ill.
  Suppose that its sensitivity and specificity stay the same.
text: Expect [[found]] true positives and [[alarms]] false positives, so the precision [[precision]].
blanks:
  found:
    kind: number
    answer: 18
    decimals: 0
    responses:
      - {value: 900, mistake: everyone for the ill, feedback: Sensitivity is a share of the ill alone.}
  alarms:
    kind: number
    answer: 98
    decimals: 0
    responses:
      - {value: 100, mistake: everyone for the healthy, feedback: Only a healthy person can be a false positive.}
      - {value: 2, mistake: misses for false alarms, feedback: Those are the ill people who are missed.}
      - {value: 882, mistake: true negatives for false positives, feedback: Those are rightly cleared.}
  precision:
    kind: choice
    options:
      - {text: falls, correct: true}
      - text: stays the same
        mistake: precision belongs to the test
        feedback: Precision mixes ill and healthy people, so it depends on how many there are of each.
      - text: rises
        mistake: rare means easy
        feedback: More healthy people bring more false alarms, and fewer ill people bring fewer true ones.
solution: >-
  The test finds $0.9 \times 20 = 18$ of the ill, and flags $0.1 \times 980 = 98$ of the healthy. Precision
  falls to $18 / (18 + 98) = 0.155$.
