kind: blanks
title: Read a table as a model would
topic: What learning is
generator: framing.read_the_table
points: 2
