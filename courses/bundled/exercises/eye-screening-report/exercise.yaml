kind: file
title: Report to the diabetes service
topic: Calibration and costs
prompt: |
  Tell the head of the service, who knows medicine but not machine learning, whether to use your rule for referrals.
  Upload a PDF of at most four pages, or a notebook that has been run. One of you uploads it for the group.

  | Part | Say | Points |
  |---|---|--:|
  | The data | What you found in it, with a plot, and what you did about it | 4 |
  | Baselines | What it costs to refer everyone, and to refer nobody | 2 |
  | The model | What you compared, on which rows, and why you chose as you did | 4 |
  | The threshold | How it follows from the costs, and what it means for 1,000 patients: how many are referred, and how many cases are missed | 4 |
  | Who is served worse | Sensitivity and specificity with and without a cataract, and what the service should do about it | 4 |
  | Limits | What to check before the rule is used at another clinic | 2 |

  End with a line on what each of you did.
points: 20
accepts: [pdf, notebook]
solution: |
  About 15% of patients have the disease, so referring everyone costs about 0.85 a patient and referring nobody about 1.2.
  Through a cataract, `photo_score` is noise: a good model gives it a slope for clear photographs only. The gaps in
  `urine_albumin` are at random, so any imputation inside the pipeline will do. With sound probabilities, the cheapest
  threshold is 1 / (1 + 8), about 0.11. Both sensitivity and specificity are lower with a cataract, and no threshold mends
  both: those patients need another test. Another clinic may have another camera, or more or fewer cases.
rubric:
  - {text: The report misses that a photograph through a cataract tells nothing., points: -2}
  - {text: No plot supports what is said about the data., points: -1}
  - {text: The gaps in the kidney test are not dealt with., points: -1}
  - {text: The model is not compared with referring everyone and referring nobody., points: -2}
  - {text: "A score comes from rows that the model was fitted on, or that were used to prepare the data.", points: -2}
  - {text: "Only one model was tried, or the choice has no reason.", points: -2}
  - {text: The threshold does not follow from the costs., points: -2}
  - {text: "The result is not given as referrals and missed cases in 1,000 patients.", points: -2}
  - {text: Sensitivity and specificity are not given with and without a cataract., points: -2}
  - {text: There is no advice for the patients who are served worse., points: -2}
  - {text: Nothing is said about what may differ at another clinic., points: -2}
  - {text: The report does not say who did what.}
