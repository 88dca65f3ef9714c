kind: number
title: The most impure node
prompt: What is the greatest Gini impurity of two classes?
answer: 0.5
decimals: 2
