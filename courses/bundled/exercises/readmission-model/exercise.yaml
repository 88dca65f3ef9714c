kind: model
title: Who comes back to hospital?
topic: Preparing data
prompt: |
  A hospital can make follow-up calls to only some of the patients it discharges. Write `train(X, y)`, and return a
  model with `predict` and `predict_proba` that ranks them by their risk of being readmitted within 30 days. The
  stays are simulated, and far easier to predict than real ones.

  | Column | Holds |
  |---|---|
  | `age` | Years |
  | `admitted`, `discharged` | Dates as text, such as `2023-04-28` |
  | `ward` | One of five wards |
  | `lives` | `alone`, `with family` or `care home`; has gaps |
  | `earlier_stays` | Stays in the year before this one |
  | `haemoglobin` | g/dL; has gaps |
  | `albumin` | g/L; measured only when staff ask for it |
  | `readmitted` | The target: `yes` (positive) or `no` |

  The starter keeps the columns that are already numbers and throws the rest away. Think about what each of the
  others could tell you. Hidden rows arrive as raw as `X` does, so **all your preparation must be inside the model
  that you return**: use a pipeline.

  The hospital also wants to know what to expect. Set `model.expected_score` to **your own estimate** of the AUC on unseen
  patients. The starter states its training AUC. Is that the best estimate that you can make?
data:
  generator: follow_up_cohorts.readmission
  target: readmitted
  positive: "yes"
  credit: Simulated hospital stays. No real patient is in them.
split: {train: 0.4, test: 0.3, holdout: 0.3}
criteria:
  - {metric: auc, at_least: 0.85, baseline: 0.65, points: 8}
  - {metric: own_estimate, points: 2}
