kind: parts
title: Read a coefficient path
topic: Regularisation
generator: penalties.read_path
