kind: parts
title: Pick the depth
topic: Generalization
generator: validation.pick_depth
