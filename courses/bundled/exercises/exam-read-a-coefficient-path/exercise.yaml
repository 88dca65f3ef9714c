kind: parts
title: Read a coefficient path
topic: Regularisation
points: 2
generator: penalties.read_path
