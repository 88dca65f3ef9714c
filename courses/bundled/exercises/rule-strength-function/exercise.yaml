kind: function
title: Measure any rule
topic: Without labels
function: rule_strength
points: 5
prompt: |
  Write `rule_strength(baskets, left, right)`. `baskets` is a list of one or more baskets. Each basket, like `left` and `right`,
  is a list of item names. Return `(support, confidence, lift)` for the rule *left → right*, unrounded.

  - **Support** is the share of all baskets that hold every item of both sides.
  - **Confidence** is the support divided by the share of baskets that hold every item of `left`.
  - **Lift** is the confidence divided by the share of baskets that hold every item of `right`.

  An item listed twice in a basket counts once, and an empty basket is still a basket. If no basket holds both sides, return
  `(0, 0, 0)`.

  ```python
  visits = [["cough", "fever"], ["cough"], ["rash"], ["rash"]]
  rule_strength(visits, ["cough"], ["fever"])  # (0.25, 0.5, 2.0)
  ```
cases:
  - {visible: true, args: [[[cough, fever], [cough], [rash], [rash]], [cough], [fever]]}
  - visible: true
    args:
      - [[bread, cola, milk], [beer, bread], [beer, cola, milk, nappies], [beer, bread, milk, nappies], [cola, milk, nappies]]
      - [nappies, milk]
      - [beer]
  - hint: the direction of the rule matters
    args: [[[fever, rash], [fever], [fever, cough], [rash, fever], [cough]], [rash], [fever]]
  - hint: two items on the right
    args: [[[cough, fever, aches], [cough, fever], [aches, fever], [cough], [aches], [fever, aches, cough]], [cough], [fever, aches]]
  - hint: three items on the left
    args: [[[a, b, c, d], [a, b, c], [a, b, d], [c, d], [d, c, b, a], [b], [a, c]], [c, a, b], [d]]
  - hint: an item listed twice
    args: [[[cough, cough, fever], [cough, cough], [fever, fever], [rash], [cough, fever]], [cough], [fever]]
  - hint: a side that never occurs
    args: [[[cough, fever], [fever]], [rash], [fever]]
  - hint: empty baskets
    args: [[[], [nausea, headache], [], [headache], [nausea], [nausea, headache]], [headache], [nausea]]
