kind: parts
title: The spread of a column
topic: Looking at data
generator: summaries.spread
