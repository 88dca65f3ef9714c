kind: choices
title: One number from each machine
topic: Text, and data at scale
points: 2
prompt: |
  Records of waiting times are spread unevenly over ten machines. Each machine works out a statistic of its own records, and sends
  you that one number. For which statistics can you always get the exact overall value from the ten numbers?
options:
  - {text: The longest wait, correct: true}
  - {text: The number of waits over an hour, correct: true}
  - {text: The shortest wait, correct: true}
  - {text: The total of all the waits, correct: true}
  - text: The mean wait
    mistake: mean of means
    feedback: The machines hold different numbers of records, and you have not been told how many.
  - text: The number of different patients
    mistake: distinct counts added
    feedback: One patient may have records on several machines.
solution: |
  The extremes of the ten extremes are the overall ones, and counts and totals add up. A mean needs each machine's count as well, and
  a patient on two machines would be counted twice.
