kind: matching
title: What type of column?
topic: Looking at data
prompt: Every one of these columns is stored as numbers. What type of value does each really hold?
pairs:
  - left: Body temperature, such as 37.2
    right: Continuous
    feedback: Could a finer instrument give a value between any two readings?
  - left: Previous admissions, such as 3
    right: Count
    feedback: Four admissions are twice as many as two, and nobody has two and a half.
  - left: Pain, where 1 is mild, 2 moderate and 3 severe
    right: Ordinal
    feedback: The order means something, but is severe pain three times mild pain?
  - left: Blood group, where 1 is A, 2 is B, 3 is AB and 4 is O
    right: Nominal
    feedback: Would anything be lost if the codes were handed out in another order?
  - left: Postal code, such as 10115
    right: Nominal
    feedback: Does a larger code mean more of anything?
solution: >-
  Temperature is measured and admissions are counted. Pain levels have an order but no fixed distance between them.
  Blood groups and postal codes are names that happen to be written in digits.
