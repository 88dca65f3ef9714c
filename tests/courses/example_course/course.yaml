slug: example
title: Example course
timezone: America/New_York
lessons: [mixing]
assignments:
  - slug: trees
    title: Trees
    due: 2099-02-01 23:59
    attempts: 3
    exercises: [gini-by-hand, gini-function, tumours]
  - slug: later
    title: Later work
    opens: 2099-01-15
    due: 2099-03-01
    exercises: [node-gini]
  - slug: own-pace
    title: At your own pace
    exercises: [irises, node-gini]
  - slug: midterm
    kind: exam
    title: Midterm
    due: 2099-04-01 12:00
    minutes: 30
    access_code: Oak
    exercises:
      - exam-count
      - exam-first
      - {pool: [exam-gini, exam-entropy], draw: 1}
