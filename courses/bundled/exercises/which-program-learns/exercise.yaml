kind: choice
title: Which program learns?
topic: What learning is
prompt: Four programs flag patients who may have sepsis. Which one uses machine learning?
options:
  - text: One that sets its pulse limit to whatever would have caught past cases best
    correct: true
  - text: One that applies two hundred detailed rules, all written by a panel of specialists
    mistake: complexity for learning
    feedback: However many rules there are, people wrote them. More data would change none of them.
  - text: One that checks millions of readings a day against the limits in a guideline
    mistake: volume for learning
    feedback: It handles a lot of data, but the data never changes how it decides.
  - text: One that downloads new limits whenever a committee revises its advice
    mistake: updating for learning
    feedback: The committee may be learning. The program only copies what it is sent.
solution: >-
  A program learns when data shapes its rule. Choosing a single limit from past cases is a very small model, but it
  is learning: with other cases it would choose another limit. In the other three, people choose the rule.
