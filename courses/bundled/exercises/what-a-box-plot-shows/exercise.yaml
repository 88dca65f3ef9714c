kind: choice
title: Read a box plot
topic: Looking at data
prompt: >-
  In a box plot of waiting times, the box runs from 10 to 40 minutes and the line inside it is at 15. The upper whisker
  ends at 80, and there are two points beyond it. Which statement follows?
options:
  - {text: About a quarter of the patients waited more than 40 minutes., correct: true}
  - text: Far more patients waited 15 to 40 minutes than 10 to 15.
    mistake: length for count
    feedback: Each part of the box holds about as many patients as the other. A longer part is more spread out.
  - text: The mean of all the waiting times was about 15 minutes.
    mistake: mean for median
    feedback: The line is the median. With a long upper tail, the mean will be higher.
  - text: The two waits of more than 80 minutes were recorded wrongly.
    mistake: outlier for error
    feedback: They are unusual, and worth checking, but they may well be true.
solution: >-
  The box ends at the upper quartile, so about a quarter of the values lie above 40. Another quarter lie between 10
  and 15, and another between 15 and 40.
