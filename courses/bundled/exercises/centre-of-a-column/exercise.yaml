kind: parts
title: The centre of a column
topic: Looking at data
generator: summaries.centre
