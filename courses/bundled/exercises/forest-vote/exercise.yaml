kind: blanks
title: Count a forest's votes
topic: Forests, and choosing a model
generator: forests.vote
