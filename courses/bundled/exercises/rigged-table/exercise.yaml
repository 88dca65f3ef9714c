kind: number
title: Is this table rigged?
topic: Naive Bayes
generator: bayes.gaming_tables
