kind: model
title: Whom to send to the eye clinic
topic: Calibration and costs
prompt: |
  A diabetes service photographs its patients' eyes, and wants a rule for whom to refer to a specialist. Predict which
  simulated patients have `retinopathy`, `"yes"` or `"no"`. **A missed case costs 8, and a needless referral 1.**

  | Column | Holds |
  |---|---|
  | `years_with_diabetes`, `hba1c`, `systolic` | Years since diagnosis, long-term blood sugar and blood pressure |
  | `urine_albumin` | A kidney test, which not everyone has had |
  | `photo_score` | How abnormal a program finds the photograph of the back of the eye |
  | `cataract` | `yes` if the lens, which the camera looks through, is cloudy |

  Write `train(X, y)`, and return a fitted model. You are marked on its **mean cost** on hidden rows, and on your
  **own estimate** of that cost, which you set as `model.expected_score`.

  The starter runs, but it ignores the costs, leaves a column out and takes its estimate from the training rows. Look at
  the data before you change it: is every photograph equally worth believing? Keep notes and plots for your report.
data:
  generator: study_cohorts.eye_screening
  target: retinopathy
  positive: "yes"
  credit: Simulated patients and photographs.
split: {train: 0.2, test: 0.4, holdout: 0.4}
criteria:
  - metric: cost
    costs:
      "no": {"yes": 1}
      "yes": {"no": 8}
    at_most: 0.29
    baseline: 0.45
    points: 7
  - {metric: own_estimate, points: 3}
