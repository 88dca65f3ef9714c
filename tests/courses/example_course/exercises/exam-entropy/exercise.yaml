kind: number
title: The most uncertain node
prompt: What is half the greatest entropy of two classes, in bits?
answer: 0.5
decimals: 2
