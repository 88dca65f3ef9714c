kind: parts
title: Classify the new patient
topic: Nearest neighbours
points: 2
generator: neighbours.classify_point
