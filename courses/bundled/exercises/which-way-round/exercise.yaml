kind: choice
title: What does the leaflet tell you?
topic: Probability
prompt: >-
  A leaflet says, "Of the people who have this disease, 90% test positive." A patient tests positive. From the leaflet
  alone, what is the probability that they have the disease?
options:
  - {text: "The leaflet sets no limit on it, high or low", correct: true}
  - text: It is roughly 90%, give or take some sampling error
    mistake: reversed condition
    feedback: The leaflet starts from people who have the disease. The question starts from people who test positive.
  - text: It could be anything up to 10%, the share left over
    mistake: complement for reverse
    feedback: That is the share of ill people whom the test misses.
  - text: It could be anything over 50%, depending on the clinic
    mistake: base rate ignored
    feedback: If the disease is rare, most positive results can come from healthy people.
solution: >-
  The leaflet gives P(positive | disease). To find P(disease | positive) you must count everyone who tests positive,
  so you also need to know how common the disease is and how often healthy people test positive.
