kind: model
title: Which messages need a nurse?
topic: Text, and data at scale
prompt: |
  Patients who are home after surgery send their clinic short messages. Those that report a worrying sign go to a
  `nurse` (the positive class), as does one kind of routine request. The rest go to the `office`.
  Write `train(X, y)`, and return a model that routes
  them. The messages are simulated from stock phrases, and about one in 30 was routed the wrong way, so no model
  will be perfect.

  `X` has one column, `message`. A vectorizer wants that column and not the whole table, which is why the starter
  names it as `"message"`, with no list round it.

  The starter is naive Bayes on a bag of single words. Run it, and read the messages that it gets wrong before you
  change anything.
data:
  generator: messages.after_surgery
  target: route
  positive: nurse
  credit: Simulated messages. No real patient wrote them.
split: {train: 0.5, test: 0.25, holdout: 0.25}
criteria:
  - {metric: accuracy, at_least: 0.84, points: 5}
  - {metric: sensitivity, at_least: 0.80, baseline: 0.3, points: 5}
