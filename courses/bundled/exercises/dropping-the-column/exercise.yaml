kind: choice
title: A model that never saw it
topic: Fairness and shift
prompt: >-
  A company says that its model treats all ethnic groups fairly, because ethnicity is not among its features. The
  features include postcode and past spending on care. What is the best way to find out?
options:
  - {text: "Record ethnicity for the test patients, and compare the groups' errors against a sound diagnosis", correct: true}
  - text: Read the model's code, and confirm that no step makes any use of a column for ethnicity
    mistake: unawareness taken for fairness
    feedback: Postcode and spending can carry much the same information.
  - text: Count the patients flagged in each group, and confirm that the counts are roughly equal
    mistake: equal counts taken for fairness
    feedback: The groups may differ in size, and in how many are ill.
  - text: Enlarge the test set, and confirm that the overall accuracy is likely to stay high
    mistake: average taken for every group
    feedback: An overall figure belongs mostly to the largest group, however many rows there are.
solution: >-
  Leaving a column out does not stop other columns from standing in for it. Only the errors, group by group, can show
  unequal treatment, and they must be judged against labels that are not themselves unfair.
