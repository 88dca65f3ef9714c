kind: matching
title: A treatment for each column
topic: Preparing data
prompt: You are preparing these columns for logistic regression. Match each to the most suitable treatment.
pairs:
  - left: Blood group, with no gaps
    right: One-hot encode it
    feedback: Do blood groups have an order?
  - left: Clinic, written as a code from 1 to 6
    right: One-hot encode it
    feedback: Is clinic 4 twice clinic 2?
  - left: Date of birth, beside the date of the visit
    right: Subtract it from another column
    feedback: What about a date of birth matters to a patient's health?
  - left: A very skewed lab value, with some gaps
    right: Impute the median
    feedback: You need a typical value, and one that a long tail does not drag about.
  - left: Record number, different for every patient
    right: Leave it out
    feedback: Will a new patient share this value with anyone in the training rows?
distractors: [Impute zero]
solution: |
  Blood groups and clinic codes are names with no order. Two dates give an age. The median is a typical value of a skewed
  column, where zero would be an impossible one. A record number only lets a model memorise.
