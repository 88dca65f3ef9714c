kind: blanks
title: Count a forest's votes
topic: Forests, and choosing a model
points: 2
generator: forests.vote
