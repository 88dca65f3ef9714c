kind: parts
title: Measure a rule
topic: Without labels
generator: associations.support_and_confidence
