kind: choices
title: One slipped digit
topic: Looking at data
prompt: >-
  A column holds the weights of 101 patients. The heaviest weighs 120 kg, but is entered as 1200. Tick every summary
  that the slip changes.
options:
  - {text: The mean, correct: true}
  - {text: The range, correct: true}
  - {text: The maximum, correct: true}
  - {text: The standard deviation, correct: true}
  - text: The median
    mistake: median follows extremes
    feedback: The heaviest patient is still last in the sorted list, so the same patient stands in the middle.
  - text: The interquartile range
    mistake: range for IQR
    feedback: The quartiles go by position, and no patient has changed position.
solution: >-
  The mean and the standard deviation use the size of every value, and the maximum and the range use the largest. The median and the
  quartiles depend only on the values at certain positions, well away from the end of the list.
