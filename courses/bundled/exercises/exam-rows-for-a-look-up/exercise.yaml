kind: number
title: How many rows would it take?
topic: The classification workflow
generator: lookup.rows_needed
points: 2
