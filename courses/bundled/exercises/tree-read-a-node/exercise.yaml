kind: blanks
title: Read scikit-learn's drawing
topic: Decision trees
prompt: |
  This box is from scikit-learn's drawing of a tree. The model's `classes_` are `["benign", "malignant"]`.

  ```text
  radius <= 14.5
  gini = 0.375
  samples = 80
  value = [60, 20]
  ```
text: |
  Of the training tumours that reach this node, [[count]] are malignant. A tumour with a radius of exactly 14.5
  goes to the [[side]] child. The 0.375 is the impurity [[when]].
blanks:
  count:
    kind: number
    answer: 20
    decimals: 0
    responses:
      - {value: 60, mistake: classes in the wrong order, feedback: The counts follow the order of `classes_`.}
      - {value: 30, mistake: Gini as a share, feedback: Gini impurity is not the share of a class.}
  side:
    kind: choice
    options:
      - {text: left, correct: true}
      - {text: right, mistake: tie sent the wrong way, feedback: 'Is `14.5 <= 14.5` true, and which way does true go?'}
  when:
    kind: choice
    options:
      - {text: before this split, correct: true}
      - text: after this split
        mistake: children for parent
        feedback: Work out the Gini impurity of the counts in the box, and compare.
      - text: removed by this split
        mistake: gain for impurity
        feedback: The gain needs the children's counts, which are in other boxes.
solution: >-
  `value` lists 60 benign and 20 malignant. The test is true for 14.5, and true goes left. The impurity is the
  node's own: $1 - 0.75^2 - 0.25^2 = 0.375$.
