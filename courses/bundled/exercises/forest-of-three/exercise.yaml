kind: number
title: How good is a vote of three?
topic: Forests, and choosing a model
generator: forests.majority_accuracy
