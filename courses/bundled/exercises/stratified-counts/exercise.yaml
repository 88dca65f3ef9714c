kind: grid
title: Count a stratified split
topic: Generalization
generator: validation.stratified_counts
