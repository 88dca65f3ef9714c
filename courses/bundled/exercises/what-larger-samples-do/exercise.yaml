kind: choices
title: A larger sample
topic: Probability
prompt: >-
  Lengths of hospital stay are skewed to the right. A study was going to sample 25 stays at random, and samples 100
  instead. Tick everything that you should expect.
options:
  - {text: The standard error of the mean falls to a half., correct: true}
  - text: The distribution of the sample's mean becomes more skewed.
    mistake: skew of the data for skew of the mean
    feedback: Long and short stays offset each other within a sample, and more so in a larger one.
  - text: The standard error of the mean falls to a quarter.
    mistake: no square root
    feedback: The standard error goes by the square root of the sample's size.
  - text: The histogram of the individual stays loses its skew.
    mistake: normal data for normal means
    feedback: More stays show the skew more clearly. The central limit theorem is about means.
  - text: The standard deviation of the individual stays falls to a half.
    mistake: deviation for error
    feedback: Patients differ just as much, however many of them you measure.
solution: >-
  Four times the sample divides $\sigma / \sqrt{n}$ by 2, and brings the distribution of the mean closer to normal. The
  shape and spread of individual stays belong to the population, and do not change.
