kind: model
title: Tomorrow's admissions
topic: Fairness and shift
prompt: |
  Each evening, a simulated hospital forecasts the next day's `admissions`. Your training rows are the earliest days, and
  the hidden rows come after them. Everything in a row is known on the evening before.

  | Column | Holds |
  |---|---|
  | `date` | The day to be forecast, as text such as `2021-03-15` |
  | `warmer_than_usual` | The weather forecast, in °C above the usual for the season |
  | `yesterday`, `week_ago` | The admissions one day and seven days before |
  | `mean_of_last_7` | The mean of the seven days before |

  Write `train(X, y)`, and return a fitted model. Copying an earlier day earns nothing. The starter gives a tree the
  number of the day, which can never come round again. What is there in a date that does? Validate with `TimeSeriesSplit`,
  after sorting the rows by date.
data:
  generator: study_cohorts.admissions
  target: admissions
  task: regression
  credit: A simulated hospital.
split: {train: 0.5, test: 0.25, holdout: 0.25, time: date}
criteria:
  - {metric: mae, at_most: 4.5, points: 10}
