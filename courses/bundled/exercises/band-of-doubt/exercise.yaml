kind: choices
title: Who needs a second test?
topic: Linear boundaries
generator: boundaries.band_of_doubt
