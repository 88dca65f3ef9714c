kind: parts
title: Classify the new patient
topic: Nearest neighbours
generator: neighbours.classify_point
