kind: parts
title: Pick the depth
topic: Generalization
points: 2
generator: validation.pick_depth
