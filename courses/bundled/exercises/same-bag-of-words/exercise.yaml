kind: choice
title: Two messages, one route
topic: Text, and data at scale
prompt: |
  A bag-of-words model always treats "I am eating and not vomiting" and "I am vomiting and not eating" alike. Which change
  could let it tell them apart?
options:
  - text: Counting pairs of neighbouring words as well
    correct: true
  - text: Weighting each word's count by TF-IDF
    mistake: weights taken to restore order
    feedback: Both messages have the same counts, so they would get the same weights.
  - text: Replacing naive Bayes with a random forest
    mistake: a stronger model for lost information
    feedback: Write out the two rows that the model is given. Can any model separate them?
  - text: Removing stop words, so that the symptoms stand out
    mistake: stop words taken as harmless
    feedback: Both messages would lose the same words, and one of those words matters a great deal.
solution: |
  The two messages have identical bags of single words, so the features must change. With bigrams, one has "not vomiting" and
  the other "not eating".
