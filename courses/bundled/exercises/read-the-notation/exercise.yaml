kind: blanks
title: Read the notation
topic: Probability
prompt: Three patients have $x_1 = 2$, $x_2 = 3$ and $x_3 = 7$. Work out each expression.
text: |
  - $\sum_i x_i^2$ is [[squares]]
  - $\prod_i x_i$ is [[product]]
  - $\bar{x}$ is [[mean]]
  - $\log_2 (1/8)$ is [[logarithm]]
blanks:
  squares:
    kind: number
    answer: 62
    decimals: 0
    responses: [{value: 144, mistake: square of the sum, feedback: "Square each value first, and then add."}]
  product:
    kind: number
    answer: 42
    decimals: 0
    responses: [{value: 12, mistake: sum for product, feedback: A capital pi means multiply.}]
  mean:
    kind: number
    answer: 4
    decimals: 0
    responses: [{value: 3, mistake: median for mean, feedback: A bar stands for the mean.}]
  logarithm:
    kind: number
    answer: -3
    decimals: 0
    responses: [{value: 3, mistake: lost minus sign, feedback: The logarithm of a number below 1 is negative.}]
solution: >-
  $4 + 9 + 49 = 62$; $2 \times 3 \times 7 = 42$; $(2 + 3 + 7) / 3 = 4$; and $1/8 = 2^{-3}$, so its logarithm is $-3$.
