kind: parts
title: Look up a patient
topic: The classification workflow
generator: lookup.prediction
