kind: model
title: Grade an infection, at the lowest cost
topic: Calibration and costs
prompt: |
  An emergency department grades patients with an imaginary infection as `mild` (go home), `moderate` (a ward) or `severe`
  (intensive care). Predict each simulated patient's `grade` from six measurements: `temperature`, `pulse`, `systolic`,
  `sodium`, `white_cells` and `platelets`.

  You are marked on the **mean cost** of your answers, and not on how many are right. Sending a severe case home is far
  worse than keeping a mild one in.

  Write `train(X, y)`, and return an object with a `predict` method. The starter has sound probabilities, and gives each
  patient their likeliest grade. Change it to give the grade with the lowest **expected cost**: for each answer that you
  might give, multiply its cost under each actual grade by that grade's probability, and add them up.
data:
  generator: study_cohorts.severity
  target: grade
  credit: Simulated patients with an imaginary infection.
split: {train: 0.2, test: 0.4, holdout: 0.4}
criteria:
  - metric: cost
    costs:
      mild: {moderate: 1, severe: 3}
      moderate: {mild: 5, severe: 2}
      severe: {mild: 25, moderate: 8}
    at_most: 0.96
    baseline: 1.3
    points: 10
