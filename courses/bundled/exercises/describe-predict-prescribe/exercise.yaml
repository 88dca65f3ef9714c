kind: matching
title: Three kinds of question
topic: What learning is
prompt: A pharmacy asks four questions about its records. Which kind is each?
pairs:
  - left: What share of last year's prescriptions were never collected?
    right: Descriptive
    feedback: Does this ask about anything that the records do not already hold?
  - left: Will the prescription that was issued this morning be collected?
    right: Predictive
    feedback: The answer is not in the records yet, and no action is being chosen.
  - left: Should we text or telephone this patient to get it collected?
    right: Prescriptive
    feedback: This compares two things that the pharmacy could do.
  - left: Which branch sent the most reminders in March?
    right: Descriptive
    feedback: Reminders are an action, but this only asks what was done.
solution: >-
  Last year's share and March's reminders can be counted from the records, so they are descriptive. This morning's
  prescription has an outcome that is still unknown: predictive. Text or telephone is a choice between actions:
  prescriptive.
