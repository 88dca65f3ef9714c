kind: choices
title: Follow a forward selection
topic: Preparing data
generator: preparation.forward_selection
points: 2
