kind: choice
title: Which count is binomial?
topic: Probability
prompt: Which of these counts is best described by a binomial distribution?
options:
  - {text: "How many of 20 strangers, picked at random nationwide, have asthma", correct: true}
  - text: How many of 6 people, all living in one house, catch flu this week
    mistake: independence assumed
    feedback: One case at home makes the others more likely, so the trials are not independent.
  - text: How many people, picked at random, are tested before one has asthma
    mistake: no fixed number of trials
    feedback: A binomial count fixes the number of trials in advance.
  - text: How many millilitres of air 20 strangers, picked at random, can exhale
    mistake: measurement for count
    feedback: That is a measured amount. A binomial counts yes-or-no outcomes.
solution: >-
  A binomial count needs a fixed number of yes-or-no trials, independent of one another and each with the same
  probability. Twenty people picked at random from a large population meet all of those conditions.
